#include "app/save.h"

#include "capture/writer.h"
#include "model/intake/to_events.h"

bool capture_save_session(const struct session *session, const char *path, struct error *error)
{
    struct capture_writer *const writer =
        capture_writer_open(&(struct capture_options){.path = path}, error);
    if (!writer)
        return false;
    const bool told = session_to_events(session, capture_writer_sink(writer), error);
    struct error later;
    return capture_writer_close(writer, told ? error : &later) && told;
}
