#!/bin/sh
# Usage: wrapper.sh FOLDER STDIN_FILE COMMAND [ARGUMENT...]
# Runs a command that outlives the worker, leaving its output and exit code in FOLDER.
paceline_folder=$1
paceline_stdin=$2
shift 2

# The worker says "go" once it has recorded this pid. If it dies first, nothing runs that it could not find again.
read -r paceline_go || exit 1

# With noclobber, creating the marker is exclusive: a folder's command runs once.
set -C
: >"$paceline_folder/started" || exit 1
set +C

# Outlast a signal to the whole group, to record the exit. The command still gets the default action.
trap : HUP INT TERM
(exec "$@" <"$paceline_stdin" >>"$paceline_folder/stdout" 2>>"$paceline_folder/stderr")
paceline_code=$?

# The record overwrites space set aside for it. A copy-on-write disk needs free blocks even so: hence the reserve.
true >"$paceline_folder/reserve"
echo "$paceline_code" 1<>"$paceline_folder/exit"
