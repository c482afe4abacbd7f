/* The compiler's plan for on-chip memory. Lifetimes are positions in its IR, not times. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

struct allocation {
    char *buffer;
    char *location;
    int64_t bytes;          /* of one copy */
    ARRAY(int64_t) offsets; /* one for each copy */
    int64_t allocated_at;
    int64_t start;
    int64_t end; /* it is still live here */
    bool temporary;
};

/* One memory, such as UB or L1. */
struct onchip_scope {
    char *name;
    char *status;
    char *error;
    bool failed;
    ARRAY(struct allocation) allocations; /* by address */
    int64_t peak;                         /* the most bytes that are live at once */
    int64_t peak_at;
    int64_t footprint; /* the end of the highest copy */
    int64_t first;     /* the span of all lifetimes */
    int64_t last;
};

struct onchip {
    char *kernel;
    ARRAY(struct onchip_scope) scopes;
    size_t copy_count;
};

void onchip_scope_summarise(struct onchip_scope *scope);
void onchip_free(struct onchip *onchip);

bool allocation_has_lifetime(const struct allocation *allocation);
