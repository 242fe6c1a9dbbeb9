/* The file that `kaggle auth login` writes, whose access token lasts half a day. */
#pragma once

#include "kaggle/credential.h"

#define KI_OAUTH_METHOD "users.AccountService/GenerateAccessToken"

bool ki_oauth_expired(const ki_credential *credential);
/* The request for KI_OAUTH_METHOD; NULL when memory runs out. */
cJSON *ki_oauth_request(const ki_credential *credential);
/* Takes the new token from `reply`, and saves it for later runs if the file can be written. */
kingest_status ki_oauth_accept(ki_credential *credential, const cJSON *reply, ki_watch *watch,
                               kingest_error *err);
