#include "model/diagnosis/verdict.h"

void verdict_free(struct verdict *verdict)
{
    free(verdict->summary);
    verdict->summary = NULL;
    string_list_free(&verdict->evidence);
    string_list_free(&verdict->candidates);
    string_list_free(&verdict->next);
}

const char *confidence_key(enum confidence confidence)
{
    static const char *const KEYS[] = {"unknown", "likely", "proven"};
    return KEYS[confidence];
}

const char *resize_key(enum resize resize)
{
    static const char *const KEYS[] = {NULL, "no", "maybe", "yes"};
    return KEYS[resize];
}
