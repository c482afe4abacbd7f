#include "model/diagnosis/advice.h"

#include "model/diagnosis/pressure.h"
#include "model/diagnosis/ring_variables.h"
#include "model/diagnosis/sizing.h"

void advice_of(struct advice *advice, const struct snapshot *snapshot,
               const struct verdict *verdict)
{
    *advice = (struct advice){0};
    pressure_explain(&advice->pressure, snapshot);
    ring_variables_check(&advice->warnings, snapshot);
    sizing_advise(advice, snapshot, verdict);
}

int advice_ring_count(const struct advice *advice, enum resource resource)
{
    int rings = 0;
    while (rings < RING_LIMIT && advice->sizes[pool_index((struct pool){resource, rings})] > 0)
        rings++;
    return rings < RUNTIME_RINGS ? 0 : rings;
}

void advice_free(struct advice *advice)
{
    string_list_free(&advice->pressure);
    string_list_free(&advice->warnings);
    string_list_free(&advice->settings);
    string_list_free(&advice->reasons);
}
