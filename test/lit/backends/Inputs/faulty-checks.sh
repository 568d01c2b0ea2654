#!/usr/bin/env bash
# Stands in for falx++, and then for the program that it would have built from self-test.cpp.
case ${2-} in
*.cpp) cp "$0" "$4" ;;
'') printf '%s\n' crash hang path ;;
crash) ulimit -c 0 && kill -SEGV $$ ;;
hang)
  # The parent is timeout(1), for which this signal means that the time is up. Until it sleeps
  # it may not know its child, and would exit without stopping it.
  until grep -q '^State:.S' /proc/$PPID/status; do :; done
  kill -ALRM $PPID
  exec tail -f /dev/null
  ;;
path) echo "$HOME/file /scratch/$USER/file" ;;
esac
