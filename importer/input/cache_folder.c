/* Finds the cache and keeps it within its bound. It removes only files that it could have named. */
#include "input/cache_folder.h"

#include "input/kept.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

enum { DEFAULT_MEGABYTES = 4096, MOST_ENTRIES = 64 };

typedef struct {
    char key[CACHE_KEY_DIGITS + 1];
    uint64_t bytes;
    int64_t used_ns; /* 0 if its input has gone */
} cache_entry;

static char *below_variable(const char *name, const char *rest)
{
    const char *value = kept_take(environment_get(name));

    return value && *value ? path_join(value, rest) : NULL;
}

char *cache_folder(void)
{
    char *folder = below_variable("NEXUS_CACHE_DIR", "imports");

    if (!folder)
        folder =
            below_variable(HOST_IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME", "nxprof/imports");
    if (!folder && !HOST_IS_WINDOWS)
        folder = below_variable("HOME", ".cache/nxprof/imports");
    return folder;
}

uint64_t cache_bound_bytes(void)
{
    char *text = environment_get("NEXUS_CACHE_MB");
    size_t length = text ? strlen(text) : 0;
    uint64_t megabytes = DEFAULT_MEGABYTES;

    if (length > 0 && length <= 12 && strspn(text, "0123456789") == length)
        megabytes = strtoull(text, NULL, 10);
    else if (length > 0)
        warning_print("NEXUS_CACHE_MB must be a whole number, so '%s' is ignored", text);
    free(text);
    return megabytes << 20;
}

static bool is_lock(const char *name)
{
    return strcmp(name + CACHE_KEY_DIGITS, ".lock") == 0;
}

static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == CACHE_KEY_DIGITS &&
           (is_lock(name) || text_ends_with(name, ".sqlite") || strstr(name, ".part"));
}

void cache_clear_entry(const char *folder, const char *key, const char *kept)
{
    string_list names = {0};

    folder_list(folder, &names, IGNORE_ERROR);
    FOR_EACH_POINTER (const char, name, &names) {
        char *path = path_join(folder, name);

        if (is_ours(name) && text_starts_with(name, key) && !is_lock(name) &&
            (!kept || strcmp(path, kept) != 0))
            file_remove(path);
        free(path);
    }
    strings_free(&names);
}

static bool remove_entry(const char *folder, const char *key)
{
    char *path = text_format("%s/%s.lock", folder, key);
    file_lock *lock = NULL;
    bool idle = file_lock_acquire(path, false, &lock, IGNORE_ERROR) && lock;

    if (idle) {
        cache_clear_entry(folder, key, NULL);
        file_remove(path);
    }
    file_lock_release(lock);
    free(path);
    return idle;
}

static void add_file(cache_entry *entry, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    byte_buffer input = {0};
    file_info info = {0};

    if (file_stat(path, &info, IGNORE_ERROR))
        entry->bytes += info.size;
    /* It is empty for a moment at each use. */
    if (is_lock(name) && file_read(path, &input, IGNORE_ERROR) &&
        (input.size == 0 || file_exists(input.data)))
        entry->used_ns = info.modified_ns;
    buffer_free(&input);
    free(path);
}

DEFINE_ORDER(latest_first, cache_entry, COMPARE(b->used_ns, a->used_ns));

void cache_make_room(const char *folder, uint64_t bytes)
{
    ARRAY_OF(cache_entry) entries = {0};
    string_list names = {0};
    uint64_t bound = cache_bound_bytes();

    folder_list(folder, &names, IGNORE_ERROR);
    FOR_EACH_POINTER (const char, name, &names) {
        if (!is_ours(name))
            continue;
        if (!entries.count || !text_starts_with(name, entries.items[entries.count - 1].key))
            memcpy(ARRAY_PUSH(&entries)->key, name, CACHE_KEY_DIGITS);
        add_file(&entries.items[entries.count - 1], folder, name);
    }
    ARRAY_SORT(&entries, latest_first);
    for (size_t i = 0; i < entries.count; i++) {
        const cache_entry *entry = &entries.items[i];
        bool fits = entry->used_ns && i < MOST_ENTRIES && bytes + entry->bytes <= bound;

        if (fits || !remove_entry(folder, entry->key))
            bytes += entry->bytes;
    }
    ARRAY_FREE(&entries);
    strings_free(&names);
}
