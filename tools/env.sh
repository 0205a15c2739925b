# Sourced by the scripts: names the checkout and its environment, and puts the environment's tools first.
# shellcheck shell=bash
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export KDLAB_ENV=${KDLAB_ENV:-$root/.deps/env}
export PATH=$KDLAB_ENV/bin:$PATH
export CC=$KDLAB_ENV/bin/gcc CXX=$KDLAB_ENV/bin/g++
export CMAKE_PREFIX_PATH=$KDLAB_ENV
export CCACHE_BASEDIR=$root
