#include "model/diagnosis/advice.h"

#include "model/diagnosis/pressure.h"
#include "model/diagnosis/ring_variables.h"

void advice_of(struct advice *advice, const struct snapshot *snapshot,
               const struct verdict *verdict)
{
    *advice = (struct advice){0};
    pressure_explain(&advice->pressure, snapshot);
    ring_variables_check(&advice->warnings, snapshot);
    sizing_of(&advice->sizing, snapshot, verdict);
}

void advice_free(struct advice *advice)
{
    string_list_free(&advice->pressure);
    string_list_free(&advice->warnings);
    sizing_free(&advice->sizing);
}
