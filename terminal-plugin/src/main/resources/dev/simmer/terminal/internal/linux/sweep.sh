# Ends commands when there is no host to do it. The script that includes this sets `variable`, the
# name of the variable that marks their processes, and defines `is_doomed MARK`.

# The arrays here are indexed by process id, and bash lists their indices in ascending order.
# `doomed` holds start times, which tell a process from a later one that has the same id.

# Prints a line such as /proc/12/environ:NAME=3 for each mark that a process carries.
list_marks() {
  grep -Haos "$variable=[0-9]*" /proc/[0-9]*/environ
  find /proc/[0-9]*/fd/63 -maxdepth 0 -lname "/memfd:$variable=*" -printf '%p:%l\n'
}

# Dooms the marked processes, the sessions that they lead, and their descendants, and puts those
# that are alive into `victims`. A session that a marked process is only a member of is spared. It
# may be the user's own, because a build server passes its client's variables on to its workers.
collect() {
  local path line pid fields grown=1
  local -a marked parent session started
  for line in $(list_marks); do
    [[ $line == /proc/* ]] && is_doomed "${line##*=}" || continue
    line=${line#/proc/}
    marked[${line%%/*}]=1
  done
  victims=()
  ((${#marked[@]} + ${#doomed[@]})) || return
  for path in /proc/[0-9]*/stat; do
    line=
    read -rd '' line <"$path"
    pid=${line%% *}
    fields=(${line##*) })
    # A process that is being removed has the session -1, which as an index means the last element.
    [[ $line ]] && ((fields[3] >= 0)) || continue
    parent[pid]=${fields[1]} session[pid]=${fields[3]} started[pid]=${fields[19]}
    [[ ${doomed[pid]} == "${started[pid]}" ]] || unset "doomed[$pid]"
  done
  while ((grown)); do
    grown=0
    for pid in "${!parent[@]}"; do
      if [[ ${marked[pid]}${doomed[pid]}${doomed[${parent[pid]}]}${doomed[${session[pid]}]} ]]; then
        doomed[pid]=${started[pid]} victims[pid]=1 grown=1
        unset "parent[$pid]"
      fi
    done
  done
}

sweep() {
  local round
  local -a doomed victims
  collect || return
  # Oldest first, so that a script cannot go on to its next line when its child dies.
  kill -TERM "${!victims[@]}"
  sleep 1
  # The second round catches what was forked during the first.
  for round in 1 2; do
    collect
    kill -KILL "${!victims[@]}"
  done
}
