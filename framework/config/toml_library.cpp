// Compiles toml++, once.
//
// Its parser states as assumptions some things that a mistyped file such as "[.data]" makes false, and then
// goes on to report the fault properly. So they must neither abort, as without NDEBUG, nor guide the
// optimiser.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
