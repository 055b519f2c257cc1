/* Gives frames to the locations of a profile. */
#ifndef PROFTOP_SYMBOLS_AMEND_H
#define PROFTOP_SYMBOLS_AMEND_H

#include "proftop/profile/profile.h"

struct found_frame {
    struct str symbol, file;
    int64_t line, column, start_line;
};

/* Zero it, and set the profile. */
struct amend {
    struct profile *p;
    struct intern functions; /* by symbol, file and start line */
    id_vec function_ids;
};

/* True if it has an address and no name. Go gives the C code that it cannot name an empty one. */
bool location_is_bare(const struct profile *p, const struct location *location);
/* False for memory that no file backs, such as [vdso] or a JIT compiler's. */
bool mapping_is_file(const struct profile *p, const struct mapping *mapping);

/* Replaces a location's frames. They run from the innermost inlined callee outwards. */
void amend_location(struct amend *a, uint32_t location, const struct found_frame *frames,
                    size_t count);
/* Drops the frames that were replaced, and releases `a`. */
void amend_finish(struct amend *a);

#endif
