# Finds and ends a command's processes. A remote need not have grep or find, and a command may have
# used up the processes that its user is allowed, so only bash's builtins are used.

# Reads the fields that follow the name in /proc/$1/stat. Fails if that process has ended.
read_stat() {
  local line=
  read -rN 4096 line <"/proc/$1/stat"
  fields=(${line##*) })
  [[ $line && (${fields[0]} != Z || ${fields[17]} -gt 1) ]]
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
  is_alive "$1" && echo "${*:2}" >>"/proc/${1%:*}/fd/0"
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
  for pid in "${@#/proc/}"; do
    read_stat "$pid" && ((fields[19] >= ${leader#*:} + 0)) && [[ $pid != "$leading" ]] || continue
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

find_all_members() {
  find_members /proc/[0-9]*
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
