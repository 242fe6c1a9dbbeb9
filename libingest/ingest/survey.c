#include "ingest/survey.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "base/env.h"

struct ki_survey {
    size_t count;
    struct {
        pthread_mutex_t lock;
        ki_profile profile;
    } columns[];
};

bool ki_surveying(void) {
    const char *setting = ki_getenv("KINGEST_PROFILE");
    return !setting || strcmp(setting, "off") != 0;
}

kingest_status ki_survey_open(size_t columns, ki_survey **out, kingest_error *err) {
    *out = NULL;
    if (!ki_surveying())
        return KINGEST_OK;
    ki_survey *survey = *out = malloc(sizeof *survey + columns * sizeof *survey->columns);
    if (!survey)
        return ki_out_of_memory(err);
    survey->count = columns;
    for (size_t i = 0; i < columns; i++) {
        survey->columns[i].lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        survey->columns[i].profile = (ki_profile){.columns = columns};
    }
    return KINGEST_OK;
}

kingest_status ki_survey_add(ki_survey *survey, ki_profiler *profiler, size_t column,
                             const ki_column *chunk, const ki_dictionary *dictionary,
                             uint64_t first_row, kingest_error *err) {
    if (!survey)
        return KINGEST_OK;
    pthread_mutex_lock(&survey->columns[column].lock);
    bool added =
        ki_profile_add(&survey->columns[column].profile, profiler, chunk, dictionary, first_row);
    pthread_mutex_unlock(&survey->columns[column].lock);
    return added ? KINGEST_OK : ki_out_of_memory(err);
}

static FILE *open_file(const ki_segment *segment, const char *mode) {
    char *path = ki_format("%s" KI_SURVEY_SUFFIX, segment->prefix);
    FILE *file = path ? fopen(path, mode) : NULL;
    free(path);
    return file;
}

kingest_status ki_survey_save(ki_survey *survey, const ki_segment *segment, kingest_error *err) {
    if (!survey)
        return KINGEST_OK;
    FILE *file = open_file(segment, "we");
    char buffer[64 * KI_KIB];
    bool written = file && setvbuf(file, buffer, _IOFBF, sizeof buffer) == 0 &&
                   fwrite(&survey->count, sizeof survey->count, 1, file) == 1;
    for (size_t i = 0; i < survey->count && written; i++)
        written = ki_profile_write(&survey->columns[i].profile, file);
    written &= file && fclose(file) == 0;
    return written ? KINGEST_OK : ki_fail_disk(err, "write", segment->prefix);
}

static kingest_status read_file(FILE *file, const ki_segment *segment, ki_survey **out,
                                kingest_error *err) {
    size_t count;
    errno = EIO; /* for a file that is cut short */
    bool read = fread(&count, sizeof count, 1, file) == 1 && count <= segment->columns;
    if (read)
        KI_TRY(ki_survey_open(count, out, err));
    for (size_t i = 0; read && i < count; i++)
        read = ki_profile_read(&(*out)->columns[i].profile, file);
    return read ? KINGEST_OK : ki_fail_disk(err, "read", segment->prefix);
}

kingest_status ki_survey_load(const ki_segment *segment, ki_survey **out, kingest_error *err) {
    *out = NULL;
    FILE *file = open_file(segment, "re");
    if (!file)
        return ki_fail_disk(err, "read", segment->prefix);
    kingest_status status = read_file(file, segment, out, err);
    (void)fclose(file); /* read only */
    return status;
}

ki_profile *ki_survey_profile(ki_survey *survey, size_t column) {
    return column < survey->count ? &survey->columns[column].profile : NULL;
}

void ki_survey_free(ki_survey *survey) {
    if (!survey)
        return;
    for (size_t i = 0; i < survey->count; i++)
        ki_profile_clear(&survey->columns[i].profile);
    if (survey->count > KI_WIDEST_SHARED_SURVEY)
        malloc_trim(0); /* or each thread's heap keeps the most that it ever held */
    free(survey);
}
