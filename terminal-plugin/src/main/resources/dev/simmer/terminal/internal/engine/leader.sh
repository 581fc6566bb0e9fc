# The parent of one command's bash. It stays alive after the command, for two reasons: a terminal
# hangs up on its programs when its session leader exits, and while the leader lives the session's
# id cannot be reused, so it is safe to kill by.
#
# $0 is bash, $1 its start-up file, and $2 the script, which that file leads it to.
# The launcher defines `report STATUS`.

# These are caught rather than ignored, because a child would inherit the ignoring.
trap : HUP INT QUIT TERM

# bash abandons this script before `finish` has run in two cases: when it cannot fork, which gives
# the status 254 (128 in bash 3), and when the command dies of SIGINT.
abandoned() {
  if (($1 == (BASH_VERSINFO[0] > 3 ? 254 : 128))); then
    echo "Nothing was run: the system allows no more processes or threads (ulimit -u)." \
      "Stop some jobs, and try again." >&6
    report 126
  else
    report 130
  fi
}
trap 'abandoned $?' EXIT

# Nobody can type `fg` here, so a command that is suspended is resumed. This recurses because bash
# breaks out of any loop in which a job stops. It starts no process, as none may be allowed.
finish() {
  local status=$?
  if [[ $status -gt 128 ]] && kill -0 %%; then
    fg >/dev/null
    finish
  fi
  trap - EXIT
  report $status
  exit
}

# This shell's remarks about the command, such as "Killed", must not reach the output. Yet before
# bash 4.3, job control finds the terminal on descriptor 2. So that is opened for reading only.
exec 6>&2 2>/dev/null
[[ -t 0 ]] && exec 2</dev/tty

# The command gets a process group of its own.
set -m
cd /
if [[ -t 0 ]]; then
  BASH_ENV=$1 "$0" "$2" 2>&6 3>&- 6>&-
else
  # When its first background job ends, bash takes a millisecond to make a table of statuses. This
  # job has it do so now, while nobody waits.
  : &
  wait $!
  # This shell lets go of the pipe, so that a write fails once the command has closed its stdin.
  BASH_ENV=$1 "$0" "$2" <&0 2>&6 3>&- 6>&- &
  exec </dev/null
  # A signal that is caught would end the wait. The command has started, so it inherits no ignoring.
  trap '' HUP INT QUIT TERM
  wait $!
fi
finish
