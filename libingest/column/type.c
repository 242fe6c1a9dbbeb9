#include "column/type.h"

#include <strings.h>

/* Each type's own name stands at its index. An unsigned type gets the signed one that holds it. */
static const struct {
    const char *name;
    ki_type type;
} names[] = {
    {"string", KI_STRING},  {"category", KI_CATEGORY},    {"bool", KI_BOOL},
    {"int8", KI_INT8},      {"int16", KI_INT16},          {"int32", KI_INT32},
    {"int64", KI_INT64},    {"float32", KI_FLOAT32},      {"float64", KI_FLOAT64},
    {"date", KI_DATE},      {"timestamp", KI_TIMESTAMP},  {"object", KI_STRING},
    {"str", KI_STRING},     {"boolean", KI_BOOL},         {"uint8", KI_INT16},
    {"uint16", KI_INT32},   {"uint32", KI_INT64},         {"uint64", KI_INT64},
    {"int", KI_INT64},      {"float16", KI_FLOAT32},      {"float", KI_FLOAT64},
    {"double", KI_FLOAT64}, {"datetime64", KI_TIMESTAMP},
};

const char *ki_type_name(ki_type type) {
    return names[type].name;
}

bool ki_type_parse(ki_span name, ki_type *out) {
    const char *detail = memchr(name.data, '[', name.size); /* datetime64[ns] */
    size_t length = detail ? (size_t)(detail - name.data) : name.size;
    for (size_t i = 0; i < KI_COUNT(names); i++) {
        if (strlen(names[i].name) == length && strncasecmp(names[i].name, name.data, length) == 0) {
            *out = names[i].type;
            return true;
        }
    }
    return false;
}
