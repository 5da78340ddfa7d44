/* Runs the steps of copy.h, and gives each function as many of its sites as it has room for. */
#include "image/rewrite/rewrite.h"

#include "image/rewrite/naming.h"
#include "support/names/display.h"
#include "support/path.h"

/* A stub may need room for two registers, and must not step over the stack's guard page. */
enum { SMALLEST_FRAME = 16, LARGEST_FRAME = 4000, EXECUTABLE_CODE = 0x60000020 };

static bool is_wanted(const rule_set *rules, const copy_procedure *procedure)
{
    const code_part *head = procedure->head;
    char *bare = name_without_signature(procedure->name);
    const char *const names[] = {procedure->name, bare, head->symbol, NULL};
    bool allowed = rules_allow(rules, names, head->source_file ? head->source_file : "");

    free(bare);
    return allowed;
}

static void hook(hooked_copy *copy, const code_survey *survey, copy_procedure *procedure,
                 function_plan *plan)
{
    const code_part *head = procedure->head;

    procedure->reason = head->not_timed;
    if (!procedure->reason && !plan_function(survey, head, PLAN_ALL_SITES, plan) &&
        !plan_function(survey, head, PLAN_EXITS, plan))
        procedure->reason = NXP_SKIP_NO_ROOM_AT_EXIT;
    if (procedure->reason && !plan_function(survey, head, PLAN_ENTRY, plan)) {
        procedure->reason = NXP_SKIP_NO_ROOM_AT_ENTRY;
        return;
    }
    procedure->is_hooked = true;
    procedure->frame_size =
        (uint16_t)(head->frame_size < LARGEST_FRAME ? head->frame_size : LARGEST_FRAME);
    if (head->keeps_registers && procedure->frame_size < SMALLEST_FRAME)
        procedure->frame_size = SMALLEST_FRAME;
    stubs_add(copy, procedure, plan);
}

static void hook_all(hooked_copy *copy, const code_survey *survey, const rule_set *rules)
{
    function_plan plan = {0};

    for (size_t i = 0; i < copy->procedures.count; i++) {
        copy_procedure *procedure = &copy->procedures.items[i];

        procedure->reason =
            is_wanted(rules, procedure) ? procedure->head->left_alone : NXP_SKIP_FILTERED;
        if (!procedure->reason)
            hook(copy, survey, procedure, &plan);
    }
    ARRAY_FREE(&plan);
    unwind_add_originals(copy, survey);
    buffer_append_char(&copy->stubs, (char)0xCC); /* no section may be empty */
    copy_add_section(copy, NXP_STUB_SECTION, EXECUTABLE_CODE, &copy->stubs);
}

static bool name_the_file(const char *name, const error_info *cause, error_info *error)
{
    error_set(error, "%s %s", name, cause->message);
    return error_hint(error, "%s", cause->hint);
}

bool rewrite_check(const char *name, const image_file *original, error_info *error)
{
    error_info cause = {0};

    return format_check(&original->pe, &cause) || name_the_file(name, &cause, error);
}

bool rewrite_image(const rewrite_request *request, rewrite_result *result, error_info *error)
{
    const pe_image *pe = &request->original->pe;
    const char *name = path_name(request->path);
    code_survey survey = {0};
    hooked_copy copy = {0};
    error_info cause = {0};
    bool ok = false;

    if (!format_check(pe, &cause) || !survey_make(&survey, request->original, &cause))
        goto done;
    copy_begin(&copy, pe, request->path);
    if (!graft_add_runtime(&copy, &request->runtime->pe)) {
        error_set(&cause,
                  "cannot be hooked: the runtime for copies is damaged or of another release");
        error_hint(&cause, "install nxprof again");
        goto done;
    }
    naming_name_parts(&survey, request->path, request->debug, &result->naming);
    survey_find_functions(&survey);
    survey_find_kept_registers(&survey);
    naming_add_procedures(&copy, &survey, name);
    hook_all(&copy, &survey, request->rules);
    if (!graft_join_tables(&copy)) {
        error_set(&cause, "is damaged: its imports or its TLS callbacks cannot be read");
        goto done;
    }
    table_add_section(&copy, name);
    result->lost_signature = copy.header.directories[DIRECTORY_SIGNATURE].size != 0;
    ok = copy_write(&copy, &result->file, &cause);
done:
    copy_free(&copy);
    survey_free(&survey);
    return ok || name_the_file(name, &cause, error);
}
