# Sourced after env.sh by the scripts that install packages or compile. Nothing here needs root.
# shellcheck shell=bash
: "${root:?source tools/env.sh first}"

if [[ $(uname -sm) != "Linux x86_64" ]]; then
  echo "kdlab builds on Linux for x86-64 only" >&2
  exit 1
fi

# A source file that includes libtorch takes up to 3 GB to compile.
jobs=$(awk -v cores="$(nproc)" '/^MemTotal/ { n = int($2 / 3e6); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}

fetch_micromamba() {
  local url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
  local file=$1 hash
  echo "No micromamba, mamba or conda is on PATH: fetching micromamba into $file" >&2
  curl -fsSL --retry 3 --create-dirs -o "$file.part" "$url"
  hash=$(curl -fsSL --retry 3 "$url.sha256")
  sha256sum --check --quiet <<<"${hash:0:64}  $file.part"
  chmod +x "$file.part"
  mv "$file.part" "$file"
}

# package_manager ARGUMENT... runs the first of micromamba, mamba and conda that is on PATH.
package_manager() {
  local name own=$root/.deps/micromamba
  for name in micromamba mamba conda; do
    if type -P "$name" >/dev/null; then
      command "$name" "$@"
      return
    fi
  done
  [[ -x $own/bin/micromamba ]] || fetch_micromamba "$own/bin/micromamba"
  MAMBA_ROOT_PREFIX=$own "$own/bin/micromamba" "$@"
}

# packages_of FILE prints the dependencies of an environment file. The package managers disagree on how such a file
# keeps the user's other channels out, and agree on the command line.
packages_of() { sed -n '/^dependencies:/,$ s/^  - \([^ ]*\).*/\1/p' "$1"; }

# ensure_environment PREFIX PACKAGES makes PREFIX an environment of these packages, one to a line.
# PREFIX.packages records what was asked for, and PREFIX/.complete that it was installed to the end.
# An environment that has no such record is the user's own, and is left as it is.
ensure_environment() {
  local prefix=${1%/} packages
  [[ -e $prefix && ! -e $prefix.packages ]] && return
  [[ -e $prefix/.complete && $(<"$prefix.packages") == "$2" ]] && return
  rm -rf "$prefix"
  mkdir -p "$(dirname "$prefix")"
  echo "$2" >"$prefix.packages"
  mapfile -t packages <<<"$2"
  package_manager create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
  touch "$prefix/.complete"
}

# ensure_build_environment cpu|cuda installs environment.yml as KDLAB_ENV, with that kind of libtorch.
ensure_build_environment() {
  local edit=
  if [[ $KDLAB_ENV == *[[:space:]]* ]]; then
    echo "conda's compiler cannot be installed in a path with a space: $KDLAB_ENV" >&2
    exit 2
  fi
  if [[ $1 == cuda ]]; then
    edit='s/libtorch=.*/libtorch=2.10.*=cuda*_mkl*/'
    # The solver asks the driver for its CUDA version, and a cluster's login node has none.
    type -P nvidia-smi >/dev/null || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
  fi
  ensure_environment "$KDLAB_ENV" "$(packages_of "$root/environment.yml" | sed "$edit")"
}
