# Run by CPack on the staged files: moves them to where Debian expects them.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(COPY_FILE ${share}/doc/kingest/LICENSE ${share}/doc/kingest/copyright)
execute_process(COMMAND gzip -9n ${share}/man/man1/kingest.1 COMMAND_ERROR_IS_FATAL ANY)
