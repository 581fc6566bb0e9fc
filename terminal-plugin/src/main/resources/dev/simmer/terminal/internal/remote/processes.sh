# Finds and ends a command's processes. A remote need not have grep or find, and a command may have
# used up the processes that its user is allowed, so only bash's builtins are used.

# Reads the fields that follow the name in /proc/$1/stat. Fails if that process has ended.
read_stat() {
  local line=
  read -rN 4096 line <"/proc/$1/stat"
  fields=(${line##*) })
  # A process that is being removed has the session -1, which as an index means the last element.
  [[ $line && ${fields[3]} != -1 && (${fields[0]} != Z || ${fields[17]} -gt 1) ]]
}

# An identity, as in 12:3456, is a process's id and its start time. Unlike an id, it is never reused.
identify() {
  read_stat "$1" && identity=$1:${fields[19]}
}

is_alive() {
  [[ $1 ]] && read_stat "${1%:*}" && [[ ${fields[19]} == "${1#*:}" ]]
}

# Has the relay whose identity is $1 pass a line on to its host.
tell() {
  is_alive "$1" && echo "${*:2}" >>"/proc/${1%:*}/fd/5"
}

is_marked() {
  local variables=
  read -rN 4000000 variables <"/proc/$1/environ"
  [[ $variables == *"$mark"* || /proc/$1/fd/63 -ef $directory/script ]]
}

# Of the processes in the arguments, puts those that belong to the command into `members`, which
# holds start times by id, and fails if there are none. A process belongs if it did before, is in the
# session of `leader`, has `mark` in its environment, has the script open, or descends from one that belongs.
find_members() {
  local pid leading=${leader%:*} grown=1
  local -a found parent session started
  # A session's id is safe to go by unless another process has taken it.
  is_alive "$leader" || [[ ! -e /proc/$leading/stat || ${fields[0]} == Z ]] || leading=
  for pid; do
    # Only a thread has -1 for its exit signal.
    read_stat "$pid" && ((fields[19] >= ${leader#*:} + 0 && fields[35] != -1)) || continue
    [[ $pid == "$leading" ]] && continue
    if [[ ${members[pid]} == "${fields[19]}" || ${fields[3]} == "$leading" ]] || is_marked "$pid"; then
      found[pid]=${fields[19]}
    else
      parent[pid]=${fields[1]} session[pid]=${fields[3]} started[pid]=${fields[19]}
    fi
  done
  while ((grown)); do
    grown=0
    for pid in "${!parent[@]}"; do
      if [[ ${found[${parent[pid]}]}${found[${session[pid]}]} ]]; then
        found[pid]=${started[pid]} grown=1
        unset "parent[$pid]"
      fi
    done
  done
  members=()
  for pid in "${!found[@]}"; do members[pid]=${found[pid]}; done
  ((${#members[@]}))
}

# Puts the id that was last given to a process, and the count of all processes ever, into `moment`.
read_moment() {
  local last_pid= totals=
  read -r last_pid </proc/sys/kernel/ns_last_pid
  read -rN 1000000 totals </proc/stat
  moment=()
  [[ $last_pid && $totals =~ processes\ ([1-9][0-9]*) ]] && moment=("$last_pid" "${BASH_REMATCH[1]}")
}

# Looks only at the members and at the processes that are new, unless ids may have come full circle.
# A new one is looked at twice, because it shows little of itself while it starts a program.
find_all_members() {
  local pid from=${search_before_last[0]} forks=${search_before_last[1]}
  local -a all new
  read_moment
  search_before_last=("${last_search[@]}") last_search=("${moment[@]}")
  if [[ ! $from || ! $moment ]] || ((moment[0] < from || moment[1] - forks > 10000)); then
    all=(/proc/[0-9]*)
    new=("${all[@]#/proc/}")
  elif ((moment[0] - from < 200)); then
    for ((pid = from + 1; pid <= moment[0]; pid++)); do new+=("$pid"); done
  else
    for pid in /proc/[0-9]*; do
      ((${pid#/proc/} > from)) && new+=("${pid#/proc/}")
    done
  fi
  find_members "${!members[@]}" "${new[@]}"
}

# Is much quicker than a search, but misses what the members have started since the last one.
any_member_lives() {
  local pid
  for pid in "${!members[@]}"; do
    is_alive "$pid:${members[pid]}" && return
  done
  false
}

# Sends TERM, and KILL a second later. The script that includes this defines `nap SECONDS`.
end_members() {
  local round
  find_all_members || return 0
  # Oldest first, so that a script cannot go on to its next line when its child dies.
  kill -TERM "${!members[@]}"
  kill -CONT "${!members[@]}"
  for round in {1..50}; do
    nap 0.02
    any_member_lives || find_all_members || return 0
  done
  for round in {1..20}; do
    find_all_members || return 0
    kill -KILL "${!members[@]}"
    nap 0.02
  done
}
