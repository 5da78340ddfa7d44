/* Reads a variable that switches something on, and changes the variables for a child. */
#include "support/system.h"

#include "support/memory.h"
#include "support/platform.h"

#include <string.h>

bool environment_is_on(const char *name)
{
    char *value = environment_get(name);
    bool on = value && *value && strcmp(value, "0") != 0;

    free(value);
    return on;
}

void environment_names(const char *prefix, string_list *names)
{
    string_list settings = {0};

    platform_environment(&settings);
    for (size_t i = 0; i < settings.count; i++)
        if (text_starts_with_nocase(settings.items[i], prefix))
            strings_add_owned(names,
                              text_copy_n(settings.items[i], strcspn(settings.items[i], "=")));
    strings_free(&settings);
}

/* Whether a change from `first` on names the variable in `setting`. */
static bool is_changed(const string_list *changes, size_t first, const char *setting)
{
    char *name = text_copy_n(setting, strcspn(setting, "="));
    size_t size = strlen(name);
    bool changed = false;

    for (size_t i = first; changes && i < changes->count && !changed; i++)
        changed =
            strcspn(changes->items[i], "=") == size &&
            (HOST_IS_WINDOWS ? text_starts_with_nocase : text_starts_with)(changes->items[i], name);
    free(name);
    return changed;
}

void process_changed_environment(const string_list *changes, string_list *settings)
{
    string_list own = {0};

    platform_environment(&own);
    for (size_t i = 0; i < own.count; i++)
        if (!is_changed(changes, 0, own.items[i]))
            strings_add(settings, own.items[i]);
    for (size_t i = 0; changes && i < changes->count; i++)
        if (strchr(changes->items[i], '=') && !is_changed(changes, i + 1, changes->items[i]))
            strings_add(settings, changes->items[i]);
    strings_free(&own);
}
