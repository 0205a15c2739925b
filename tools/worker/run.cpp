#include "tools/cli/command.h"
