#include "source/http_transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/crc.h"
#include "base/text.h"
#include "source/url.h"

#define MOST_REDIRECTS 10
#define CHEAPER_THAN_A_REQUEST (256 * KI_KIB)

static kingest_status fail_changed(kingest_error *err) {
    return ki_fail(err, KINGEST_ENET,
                   "it changed on the server while it was being read. Run the command again to "
                   "get the new version");
}

static kingest_status fail_transient(ki_transfer *transfer, const char *cause, kingest_error *err) {
    ki_http_answer(transfer->remote->http)->transient = true;
    return ki_fail(err, KINGEST_ENET, "%s", cause);
}

static kingest_status get(ki_transfer *transfer, const char *range, kingest_error *err) {
    ki_http *http = transfer->remote->http;
    for (int hops = 0; hops <= MOST_REDIRECTS; hops++) {
        KI_TRY(ki_http_send(http, &(ki_request){.url = transfer->url, .range = range}, err));
        const char *location = ki_http_answer(http)->location;
        if (!location)
            return KINGEST_OK;
        KI_TRY(ki_url_check_redirect(transfer->url, location, err));
        free(transfer->url);
        transfer->url = strdup(location);
        if (!transfer->url)
            return ki_out_of_memory(err);
    }
    return ki_fail(err, KINGEST_ENET, "more than %d redirects", MOST_REDIRECTS);
}

static bool may_have_expired(const ki_transfer *transfer, long status) {
    bool refused = status == 400 || status == 401 || status == 403 || status == 410;
    if (transfer->first.status)
        return refused || status == 404;
    return refused && transfer->remote->is_signed;
}

/* May drop the URL and succeed, so that the caller gets a new one. */
static kingest_status handle_refusal(ki_transfer *transfer, long status, kingest_error *err) {
    if (!transfer->renewed && may_have_expired(transfer, status)) {
        transfer->renewed = true;
        free(transfer->url);
        transfer->url = NULL;
        return KINGEST_OK;
    }
    if (status == 416)
        return fail_changed(err);
    bool first_try_of_a_url = !transfer->first.status && !transfer->remote->is_signed;
    if (first_try_of_a_url && (status == 404 || status == 410))
        return ki_fail(err, KINGEST_EUSAGE, "no such file (HTTP %ld). Check the URL", status);
    if (first_try_of_a_url && (status == 401 || status == 403))
        return ki_fail(err, KINGEST_EAUTH,
                       "access was refused (HTTP %ld). If the URL is signed, get a new one",
                       status);
    return ki_fail(err, KINGEST_ENET, "the server answered HTTP %ld", status);
}

/* Reads the digits at *text, which `after` must follow, and steps over both. */
static bool take_number(const char **text, char after, uint64_t *number) {
    char *end;
    *number = strtoull(*text, &end, 10);
    bool valid = ki_is_digit(**text) && *end == after && *number < INT64_MAX;
    *text = end + 1;
    return valid;
}

static bool read_content_range(const char *text, uint64_t *at, uint64_t *until, uint64_t *size) {
    text += strcspn(text, "0123456789");
    if (!take_number(&text, '-', at) || !take_number(&text, '/', until))
        return false;
    *size = KINGEST_UNKNOWN_SIZE;
    ++*until;
    return (*text == '*' || take_number(&text, '\0', size)) && *until <= *size;
}

static uint64_t whole_size(const ki_answer *answer) {
    const char *stored = answer->stored_length;
    uint64_t size;
    bool use_stored = answer->length == KINGEST_UNKNOWN_SIZE && !ki_answer_is_transcoded(answer);
    return use_stored && take_number(&stored, '\0', &size) ? size : answer->length;
}

/* Text that changes when the object does, or "". A weak ETag promises no equal bytes. */
static void describe_version(const ki_answer *answer, char *version) {
    if (*answer->etag && !ki_starts_with(answer->etag, "W/"))
        memcpy(version, answer->etag, KI_HEADER_SIZE);
    else if (answer->modified)
        snprintf(version, KI_HEADER_SIZE, "%" PRId64, answer->modified);
    else
        *version = '\0';
}

static kingest_status accept_answer(ki_transfer *transfer, const ki_answer *answer, uint64_t offset,
                                    kingest_error *err) {
    uint64_t at = 0, size = whole_size(answer), until = size;
    bool partial = answer->status == 206;
    bool readable = !partial || read_content_range(answer->content_range, &at, &until, &size);
    char version[KI_HEADER_SIZE];
    describe_version(answer, version);
    if (!transfer->first.status) {
        transfer->first = *answer;
        transfer->size = size;
        memcpy(transfer->version, version, sizeof version);
    }
    bool sizes_known = size != KINGEST_UNKNOWN_SIZE && transfer->size != KINGEST_UNKNOWN_SIZE;
    if (strcmp(version, transfer->version) != 0 ||
        (readable && sizes_known && size != transfer->size))
        return fail_changed(err);
    if (!readable || at > offset || (partial && until <= offset))
        return ki_fail(err, KINGEST_ENET, "the server sent another range than was asked for");
    transfer->size = KI_MIN(transfer->size, size);
    transfer->at = at;
    transfer->until = KI_MIN(until, transfer->size);
    transfer->partial = partial;
    transfer->crc = 0;
    return KINGEST_OK;
}

/* Succeeds without an open answer if the URL has to be renewed first. */
static kingest_status request(ki_transfer *transfer, uint64_t offset, uint64_t end,
                              kingest_error *err) {
    const ki_answer *answer = ki_http_answer(transfer->remote->http);
    bool ranged = !transfer->first.status || *transfer->version;
    char range[48];
    int length = snprintf(range, sizeof range, "%" PRIu64 "-", offset);
    if (end < transfer->size)
        snprintf(range + length, sizeof range - (size_t)length, "%" PRIu64, end - 1);
    KI_TRY(get(transfer, ranged ? range : NULL, err));
    /* The object may be empty, or the connection may have broken at its very end. */
    if (answer->status == 416 && transfer->size == KINGEST_UNKNOWN_SIZE)
        KI_TRY(get(transfer, NULL, err));
    if (answer->status == 200 || answer->status == 206)
        return accept_answer(transfer, answer, offset, err);
    return handle_refusal(transfer, answer->status, err);
}

static kingest_status compare_with_seen(ki_transfer *transfer, const void *bytes, size_t count,
                                        kingest_error *err) {
    transfer->crc = ki_crc32(transfer->crc, bytes, count);
    if (transfer->at > transfer->seen) {
        transfer->seen = transfer->at;
        transfer->seen_crc = transfer->crc;
    }
    bool same = transfer->at < transfer->seen ? count > 0 : transfer->crc == transfer->seen_crc;
    return same ? KINGEST_OK : fail_changed(err);
}

/* The next bytes of the open answer. */
static kingest_status take(ki_transfer *transfer, void *into, uint64_t most, size_t *got,
                           kingest_error *err) {
    most = KI_MIN(most, transfer->until - transfer->at);
    if (transfer->at < transfer->seen)
        most = KI_MIN(most, transfer->seen - transfer->at);
    KI_TRY(ki_http_read(transfer->remote->http, into, most, got, err));
    if (*got == 0 && transfer->until != KINGEST_UNKNOWN_SIZE)
        return fail_transient(transfer, "the connection closed early", err);
    transfer->at += *got;
    return *transfer->version ? KINGEST_OK : compare_with_seen(transfer, into, *got, err);
}

static bool answer_reaches(const ki_transfer *transfer, uint64_t offset) {
    return transfer->at <= offset && offset < transfer->until &&
           (!transfer->partial || offset - transfer->at <= CHEAPER_THAN_A_REQUEST);
}

/* One step towards an open answer whose next byte is at `offset`. */
static kingest_status approach(ki_transfer *transfer, uint64_t offset, uint64_t end,
                               kingest_error *err) {
    if (!answer_reaches(transfer, offset)) {
        transfer->until = 0;
        KI_TRY(request(transfer, offset, end, err));
        transfer->partial &= transfer->at == offset; /* asking again would bring the same */
        return KINGEST_OK;
    }
    char unwanted[16 * KI_KIB];
    size_t got;
    KI_TRY(take(transfer, unwanted, KI_MIN(sizeof unwanted, offset - transfer->at), &got, err));
    return got ? KINGEST_OK : fail_transient(transfer, "the connection closed early", err);
}

static kingest_status recover(ki_transfer *transfer, kingest_error *err) {
    transfer->until = 0;
    return ki_http_retry(transfer->remote->http, &transfer->retry, transfer->remote->label, err);
}

/* Ends at the end of the object, or with an open answer whose next byte is at `offset`. */
static kingest_status seek(ki_transfer *transfer, uint64_t offset, uint64_t end,
                           kingest_error *err) {
    while (offset < transfer->size && !(transfer->at == offset && offset < transfer->until)) {
        if (!transfer->url)
            KI_TRY(transfer->remote->locate(transfer->remote, &transfer->url, err));
        if (approach(transfer, offset, end, err) != KINGEST_OK)
            KI_TRY(recover(transfer, err));
    }
    return KINGEST_OK;
}

kingest_status ki_transfer_start(ki_transfer *transfer, uint64_t probe, kingest_error *err) {
    transfer->size = KINGEST_UNKNOWN_SIZE;
    return seek(transfer, 0, probe, err);
}

bool ki_transfer_has_ranges(const ki_transfer *transfer) {
    return transfer->first.status == 206 && *transfer->version &&
           transfer->size != KINGEST_UNKNOWN_SIZE;
}

kingest_status ki_transfer_read(ki_transfer *transfer, uint64_t offset, uint64_t end, void *into,
                                size_t capacity, size_t *got, kingest_error *err) {
    for (;;) {
        *got = 0;
        KI_TRY(seek(transfer, offset, end, err));
        if (offset >= transfer->size || take(transfer, into, capacity, got, err) == KINGEST_OK)
            break;
        KI_TRY(recover(transfer, err));
    }
    if (*got == 0 && offset < transfer->size)
        transfer->size = offset;
    ki_retry_progress(&transfer->retry);
    transfer->renewed = false;
    return KINGEST_OK;
}
