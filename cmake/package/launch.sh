# shellcheck shell=sh
# Runs its arguments, less "--instead-of COMPILER". CMake puts the project's compiler after a
# launcher, and add_sycl_to_target wants falx++ in its place.
previous=
for word; do
  shift
  [ "$word" = --instead-of ] || [ "$previous" = --instead-of ] || set -- "$@" "$word"
  # Given GCC's command, Clang would build a precompiled header on top of the one it replaces.
  case "$previous $word" in "-o "*.gch) rm -f "$word" ;; esac
  previous=$word
done
exec "$@"
