#include "output/report/doctor.h"
#include "output/report/json_values.h"

static void put_findings(json_object *object, const char *key, const findings *list)
{
    static const char *const LEVELS[] = {
        [FINDING_FINE] = "ok", [FINDING_NOTE] = "note", [FINDING_PROBLEM] = "problem"};
    json_object *const array = json_put_array(object, key);
    ARRAY_EACH (finding, list) {
        json_object *const row = json_push_object(array);
        json_put_text(row, "level", LEVELS[finding->level]);
        json_put_text(row, "topic", finding->topic);
        json_put_text(row, "text", finding->text);
        json_put_text(row, "fix", finding->fix);
    }
}

static void put_names(json_object *object, const char *key, const missing_name_list *names)
{
    json_object *const array = json_put_array(object, key);
    ARRAY_EACH (name, names) {
        json_object *const row = json_push_object(array);
        json_put_text(row, "key", name->key);
        json_put_strings(row, "looked_for", &name->looked_for);
        json_put_flag(row, "wrong_type", name->is_misshapen);
    }
}

static void put_capability(json_object *row, const struct capability_check *capability)
{
    static const char *const STATES[] = {[AVAILABLE] = "present",
                                         [UNAVAILABLE] = "absent",
                                         [NOT_ON_THIS_PLATFORM] = "not-on-platform"};
    json_put_text(row, "name", capability->key);
    json_put_text(row, "state", STATES[capability->availability]);
    json_put_text(row, "loss", capability->loss);
    json_put_text(row, "needs", capability->needs);
    put_names(row, "missing", &capability->names);
    json_put_text(row, "fix", capability->fix);
}

static void put_subject(json_object *object, const struct subject *subject)
{
    json_put_figure(object, "pid", subject->pid);
    json_put_text(object, "name", subject->name);
    json_put_text(object, "library", subject->library);
    json_put_text(object, "platform", subject->platform);
    json_put_text(object, "build_id", subject->build_id);
    json_object *const devices = json_put_array(object, "devices");
    ARRAY_EACH (device, &subject->devices)
        json_object_array_add(devices, json_object_new_int64(*device));
    put_findings(object, "findings", &subject->findings);
    json_object *const capabilities = json_put_array(object, "capabilities");
    ARRAY_EACH (capability, &subject->capabilities)
        put_capability(json_push_object(capabilities), capability);
    put_names(object, "other_missing", &subject->other_names);
}

void doctor_json_write(FILE *out, const struct checkup *checkup, const char *about)
{
    static const char *const RESULTS[] = {[CHECKUP_ALL_READABLE] = "all",
                                          [CHECKUP_PART_READABLE] = "part",
                                          [CHECKUP_NOTHING_READABLE] = "nothing"};
    json_object *const document = json_object_new_object();
    json_put_figure(document, "schema", 1);
    json_put_text(document, "about", about);
    json_put_text(document, "readable", RESULTS[checkup_result(checkup)]);
    put_findings(document, "host", &checkup->host);
    json_object *const subjects = json_put_array(document, "subjects");
    ARRAY_EACH (subject, &checkup->subjects)
        put_subject(json_push_object(subjects), subject);
    json_print(out, document);
    fputs("\n", out);
}
