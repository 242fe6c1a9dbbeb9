/* libcurl and libarchive, loaded on first use. With the forty libraries that they bring, loading
 * them takes longer than ingesting a small file, and most runs need neither. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <curl/curl.h>

#include "base/error.h"

/* clang-format off */
#define KI_CURL_CALLS(X)                                                                           \
    X(easy_cleanup) X(easy_getinfo) X(easy_init) X(easy_setopt) X(easy_strerror) X(free)           \
    X(global_init) X(multi_add_handle) X(multi_cleanup) X(multi_info_read) X(multi_init)           \
    X(multi_perform) X(multi_poll) X(multi_remove_handle) X(multi_wakeup) X(slist_append)          \
    X(slist_free_all) X(url) X(url_cleanup) X(url_get) X(url_set) X(version_info)

#define KI_ARCHIVE_CALLS(X)                                                                        \
    X(entry_filetype) X(entry_hardlink) X(entry_is_encrypted) X(entry_mtime) X(entry_pathname)     \
    X(entry_size) X(error_string) X(filter_bytes) X(filter_count) X(format) X(read_data)           \
    X(read_free) X(read_header_position) X(read_new) X(read_next_header) X(read_open)              \
    X(read_set_seek_callback) X(read_support_filter_bzip2) X(read_support_filter_xz)               \
    X(read_support_filter_zstd) X(read_support_format_7zip) X(read_support_format_empty)           \
    X(read_support_format_raw) X(read_support_format_tar) X(read_support_format_zip_streamable)    \
    X(version_string)
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare fields */
#define KI_CURL_FIELD(name) __typeof__(curl_##name) *name;
#define KI_ARCHIVE_FIELD(name) __typeof__(archive_##name) *name;
/* NOLINTEND(bugprone-macro-parentheses) */

/* ki_curl.easy_init is curl_easy_init, once ki_load_curl() has succeeded. */
extern struct ki_curl { KI_CURL_CALLS(KI_CURL_FIELD) } ki_curl;

extern struct ki_archive { KI_ARCHIVE_CALLS(KI_ARCHIVE_FIELD) } ki_archive;

/* Call them as often as is handy, on any thread. */
kingest_status ki_load_curl(kingest_error *err);
kingest_status ki_load_archive(kingest_error *err);
