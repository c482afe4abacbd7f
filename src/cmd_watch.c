/* scopetop with no command. */
#include "commands.h"

int cmd_watch(const struct options *options, struct error *error)
{
    return cmd_report(options, error);
}
