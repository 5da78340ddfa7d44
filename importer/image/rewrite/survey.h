/* What is known of an image's code before any of it is changed: its instructions, its functions,
 * and every place that something other than a visible branch can lead to.
 *
 * Marks err towards too many, since a needless one only costs a hook. Instructions err towards too
 * few, since data that is taken for code could be overwritten. */
#ifndef IMAGE_REWRITE_SURVEY_H
#define IMAGE_REWRITE_SURVEY_H

#include "image/code.h"
#include "image/names.h"
#include "image/rewrite/format.h"

typedef enum {
    MARK_START = 1,            /* of an instruction in a part */
    MARK_BRANCHED = 2,         /* a direct jump leads here */
    MARK_PINNED = 4,           /* control can arrive here in a way that cannot be redirected */
    MARK_ENTERED = 8,          /* called, exported or pointed at, as a function is */
    MARK_CASE = 16,            /* in a table of jumps or of labels */
    MARK_LISTED = 32,          /* some word of data equals this RVA, perhaps by chance */
    MARK_DATA = 64,            /* an instruction reads it */
    MARK_FROZEN = 128,         /* the loader or the program's start-up writes here */
    MARK_SPARE = 256,          /* padding that nothing runs */
    MARK_COVERED = 512,        /* by a part */
    MARK_CALLED_UNSEEN = 1024, /* from code of no part */
    MARK_PLAIN_CODE = 2048,    /* in an instruction of a part that can hide no table of jumps */
} survey_mark;

#define NO_PART SIZE_MAX

/* The code of one entry of the function table, or a leaf, which has none. */
typedef struct {
    uint32_t start_rva, end_rva;
    const nxp_pe_function *entry; /* NULL for a leaf */
    size_t first, count;          /* its instructions, which data may follow */
    bool is_sound;                /* it decodes, and its branches land on instructions */
    bool is_proven;               /* to be code: otherwise it only decodes, and is pointed at */
    size_t head, next;            /* the function's first part, and the one after this */

    /* The rest is for a part that may be a head. The strings are owned, and can be NULL. */
    char *symbol, *source_file;
    uint32_t line;
    bool is_function;           /* a head, and no funclet or thunk */
    nxp_skip_reason left_alone; /* why not even its entry can be hooked */
    nxp_skip_reason not_timed;  /* why its exits cannot */
    uint32_t frame_size;        /* when it calls */
    bool is_relied_on;          /* to leave r10 and r11 as it does */
    bool keeps_registers;       /* its stub must */
} code_part;

typedef struct {
    const image_file *image;
    const pe_image *pe;
    image_names names;
    uint16_t *marks; /* survey_mark, for each RVA below code_end */
    uint32_t code_end;
    ARRAY_OF(code_instruction) instructions;
    ARRAY_OF(code_part) parts; /* ascending */
    rva_list tables;           /* addresses in instructions, any of which may be a table of jumps */
    rva_list proven, likely;   /* where leaves may start */
} code_survey;

/* Starts from {0}, and is to be freed either way. The error reads on from the file's name. */
bool survey_make(code_survey *survey, const image_file *image, error_info *error);
void survey_free(code_survey *survey);

/* In references.c: marks what the image's data says of its code. */
void survey_read_pointers(code_survey *survey);
void survey_read_tables(code_survey *survey);
/* In functions.c: once parts have their names, joins them into functions and judges each. */
void survey_find_functions(code_survey *survey);
/* In registers.c, after that. */
void survey_find_kept_registers(code_survey *survey);

bool survey_is_code(const code_survey *survey, uint32_t rva);
/* The part whose range holds `rva`, or NULL. */
code_part *survey_part_at(const code_survey *survey, uint32_t rva);
/* Whether the instruction returns from the function or is a tail call. */
bool survey_is_exit(const code_survey *survey, const code_part *part, const code_instruction *one);
/* Whether the call is made before its function's frame stands. */
bool survey_is_stack_probe(const code_survey *survey, const code_part *part,
                           const code_instruction *call);

static inline unsigned survey_marks(const code_survey *survey, uint32_t rva)
{
    return rva < survey->code_end ? survey->marks[rva] : 0;
}

static inline void survey_set(code_survey *survey, uint32_t rva, unsigned marks)
{
    if (rva < survey->code_end)
        survey->marks[rva] |= (uint16_t)marks;
}

static inline bool survey_is_jump(const code_instruction *one)
{
    return one->flow == FLOW_JUMP || one->flow == FLOW_BRANCH;
}

/* A trap can be continued from. */
static inline bool survey_ends_flow(const code_instruction *one)
{
    return one->flow >= FLOW_JUMP && one->flow != FLOW_TRAP;
}

#define FOR_EACH_PART(survey, part)                                                                \
    for (code_part * (part) = (survey)->parts.items;                                               \
         (part) && (part) < (survey)->parts.items + (survey)->parts.count; (part)++)
#define FOR_EACH_PART_OF(survey, head, part)                                                       \
    for (const code_part *(part) = (head); (part);                                                 \
         (part) = (part)->next == NO_PART ? NULL : &(survey)->parts.items[(part)->next])
#define FOR_EACH_INSTRUCTION_OF(survey, part, one)                                                 \
    for (const code_instruction *(one) =                                                           \
             (part)->count ? (survey)->instructions.items + (part)->first : NULL;                  \
         (one) && (one) < (survey)->instructions.items + (part)->first + (part)->count; (one)++)

#endif
