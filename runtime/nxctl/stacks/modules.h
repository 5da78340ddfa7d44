/* The modules of one process, each found when a stack first leads into it.
 *
 * Nothing tells another process of an unload, and a new DLL can take the old one's address. So a
 * module is checked again when it is used. */
#ifndef SAMPLER_MODULES_H
#define SAMPLER_MODULES_H

#include "stacks/image.h"

typedef struct module {
    struct module *next;
    remote_image image;
    nxp_sample_module identity;
    char *path;
    uint64_t extent;      /* of its mapping, which can go on after the image */
    uint64_t mapped_name; /* a hash of the name of the file that is mapped there */
    bool is_system;       /* a part of Windows, or of Microsoft's C runtime */
    uint64_t name_checked, build_checked;
    uint64_t unloaded; /* when that was noticed, or 0 */
    uint32_t frames;   /* that refer to it */
    file_id written;
    uint32_t unload_written; /* the serial number of a file */
} module;

enum { KEPT_VOIDS = 64 };

typedef struct {
    HANDLE process;
    module *loaded, *unloaded;
    uint64_t thunks; /* see nxp_thunks.h; 0 until a stack leads there */
    struct {
        uint64_t page, checked;
    } voids[KEPT_VOIDS];        /* places where no module was found */
    wchar_t name[LONGEST_PATH]; /* scratch */
} module_list;

/* NULL if the address is in no image. `now` is when the address was seen: what has been checked
 * since then is not checked again, so a batch of samples costs few system calls. */
module *modules_find(module_list *modules, uint64_t address, uint64_t now);
/* Whether an address for which modules_find gave NULL is in the runtime's thunks. */
bool modules_is_thunk(const module_list *modules, uint64_t address);
/* Notices the unloads of modules that no stack leads into any more. */
void modules_check(module_list *modules, uint64_t now);
/* Frees the unloaded modules to which no frame refers. */
void modules_sweep(module_list *modules);
void modules_free(module_list *modules);

#endif
