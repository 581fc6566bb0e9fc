# The first half of `simmer await`, which bin/simmer reads. It finds the calling application's
# server, and exits unless that server owes the model something. Otherwise it leaves the arguments
# for dev.simmer.cli.await.Waiter in simmer_wait.
#
# Each server keeps a file $simmer_servers.APPLICATION_PID.SERVER_PID. The file is empty while
# nothing is owed. Otherwise its three lines are `held` if a hook should hold the application or
# else `all`, the server's socket, and the id of its conversation if the application gave one.

simmer_scope=held
simmer_app=
simmer_moment=
simmer_deliver=()
shift
while (($#)); do
  case $1:${2-} in
    --all:*) simmer_scope=all ;;
    --at-start:* | --before-call:*) simmer_moment=$1 ;;
    --app:claude | --app:codex | --app:gemini) simmer_app=$2 && shift ;;
    # Not exit code 2, which would send this line to the model.
    *) echo "simmer: await does not take '$*'. See simmer await --help." >&2 && exit 1 ;;
  esac
  shift
done

# The application is the nearest ancestor that has a server. The search passes only through shells,
# so an agent that another agent started never reaches the outer one's server.
shopt -s nullglob
find_servers() {
  local simmer_shell='(ba|da|z|k|fi|a)?sh' simmer_about
  simmer_owner=$PPID
  simmer_files=("$simmer_servers.$simmer_owner".*)
  while ((${#simmer_files[@]} == 0)); do
    if [[ -r /proc/$simmer_owner/stat ]]; then
      [[ $(<"/proc/$simmer_owner/stat") =~ ^[0-9]+\ \($simmer_shell\)\ .\ ([0-9]+) ]] || return
      simmer_owner=${BASH_REMATCH[2]}
    else
      # macOS gives the program's whole path, and cuts it short unless it is the last field.
      simmer_about=$(ps -ww -o ppid= -o comm= -p "$simmer_owner") || return
      [[ $simmer_about =~ ^\ *([0-9]+)\ +(.*/|-)?$simmer_shell\ *$ ]] || return
      simmer_owner=${BASH_REMATCH[1]}
    fi
    simmer_files=("$simmer_servers.$simmer_owner".*)
  done
}

# Interactive Claude Code sends a prompt from its command line without waiting for its servers, but
# it does wait for this hook. A server that has registered still needs a moment to list its tools.
if [[ $simmer_moment == --at-start ]]; then
  [[ ${CLAUDE_CODE_SESSION_ATTENDED-} == 1 ]] || exit 0
  until find_servers || ((SECONDS >= 5)); do sleep 0.1; done
  sleep 1
  exit 0
fi

find_servers || exit 0

# Gemini CLI's hook has the path of the transcript, where the server looks for an Escape, and
# opencode's has the permissions. The file is replaced in one step, because a server may be reading.
if [[ $simmer_moment == --before-call ]]; then
  simmer_input=$(cat)
  for simmer_file in "${simmer_files[@]}"; do
    printf %s "$simmer_input" >"$simmer_servers+draft.$$"
    mv -f "$simmer_servers+draft.$$" "$simmer_servers+hook${simmer_file#"$simmer_servers"}"
  done
  exit 0
fi

# Codex's daemon has a server for each conversation, and tells a hook on its input which has stopped.
read_conversation() {
  local simmer_input= simmer_pattern='"session_id" *: *"([^"]*)"'
  [[ -t 0 ]] || IFS= read -r -d '' -t 2 simmer_input || true
  simmer_conversation=
  if [[ $simmer_input =~ $simmer_pattern ]]; then
    simmer_conversation=${BASH_REMATCH[1]}
  fi
}

simmer_wait=()
for simmer_file in "${simmer_files[@]}"; do
  { read -r simmer_owed && IFS= read -r simmer_socket && read -r simmer_thread; } \
    2>/dev/null <"$simmer_file" || continue
  kill -0 "${simmer_file##*.}" 2>/dev/null || continue
  if [[ -n $simmer_thread ]]; then
    [[ -n ${simmer_conversation+read} ]] || read_conversation
    [[ $simmer_thread == "$simmer_conversation" ]] || continue
  fi
  # Where waiting holds nobody up, wait for every job.
  if [[ $simmer_app == claude && ${CLAUDE_CODE_SESSION_ATTENDED-} == 1 ]]; then
    simmer_scope=all
  elif [[ $simmer_app == codex && -n $simmer_thread ]] && command -v codex >/dev/null &&
    [[ $(ps -ww -o args= -p "$simmer_owner") == *codex\ app-server*--listen* ]]; then
    simmer_scope=all
    simmer_deliver=(codex queue --thread "$simmer_thread" --message)
  fi
  if [[ $simmer_scope == all || $simmer_owed == held ]]; then
    simmer_wait=("$simmer_socket" "$simmer_scope" ${simmer_deliver[@]+"${simmer_deliver[@]}"})
    break
  fi
done
((${#simmer_wait[@]})) || exit 0
