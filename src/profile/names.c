#include "proftop/profile/names.h"

#include <string.h>

bool name_is_runtime(struct str name)
{
    return str_starts(name, "runtime.") || str_starts(name, "runtime/") ||
           str_starts(name, "internal/runtime/") || str_starts(name, "gcWriteBarrier");
}

/* Slashes after a bracket or a blank belong to a type or a file, not to the import path. */
static size_t path_length(struct str name)
{
    size_t length = 0;
    for (size_t i = 0; i < name.len && !strchr("([<{ ", name.ptr[i]); i++)
        if (name.ptr[i] == '/' && i + 1 < name.len)
            length = i + 1;
    return length;
}

struct str name_without_path(struct str name)
{
    return str_tail(name, path_length(name));
}

struct str name_package(struct str name)
{
    for (size_t i = path_length(name); i < name.len && !strchr("([ ", name.ptr[i]); i++)
        if (name.ptr[i] == '.' || str_starts(str_tail(name, i), "::"))
            return str_head(name, i);
    return STR("");
}

struct str name_simplified(struct str name)
{
    static const char *const spared[] = {"(anonymous namespace)", "operator()"};
    name = str_tail(name, str_starts(name, ".") ? 1 : 0);
    for (size_t i = 0; i < name.len; i++) {
        size_t skip = 0;
        for (size_t j = 0; j < COUNT_OF(spared); j++)
            if (name.ptr[i] == spared[j][0] && str_starts(str_tail(name, i), spared[j]))
                skip = strlen(spared[j]);
        if (skip)
            i += skip - 1;
        else if (name.ptr[i] == '(')
            return str_head(name, i);
    }
    return name;
}
