#!/bin/sh
# Finds sayonce and runs it for the plugin: `start.sh mcp`, `start.sh hook` or `start.sh session-start`.
#
# Invariant: a hook exits 0 whatever happens, since any other code can block a prompt or a tool.

mode=$1
current="${SAYONCE_HOME:-$HOME/.sayonce}/runtime/current"
told="${CLAUDE_PLUGIN_DATA:-$HOME/.claude/plugins/data/sayonce-sayonce}/told-how-to-install"
advice="The sayonce plugin cannot find the sayonce program, so nothing is remembered yet. Run \
'npx -y sayonce setup' or 'cargo install sayonce'. Then start a new session."

# Setup through npm names its copy here: the executable, or Node on one line and the script on the next.
copy='' script=''
[ -f "$current" ] && { IFS= read -r copy && IFS= read -r script; } <"$current"

# What npm puts on the PATH is a script, which starts Node.
is_script() { IFS= read -r line <"$1" && case $line in '#!'*node*) ;; *) false ;; esac; }

if program=$(command -v sayonce) && ! { [ -z "$script" ] && [ -x "$copy" ] && is_script "$program"; }; then
  set -- "$program"
elif [ -z "$script" ] && [ -x "$copy" ]; then
  set -- "$copy"
# An editor that starts Claude Code may not have Cargo's folder on its PATH.
elif program="${CARGO_HOME:-$HOME/.cargo}/bin/sayonce" && [ -x "$program" ]; then
  set -- "$program"
elif [ -f "$script" ]; then
  [ -x "$copy" ] || copy=node
  set -- "$copy" "$script"
else
  set --
fi

if [ "$mode" = mcp ]; then
  [ $# -gt 0 ] && exec "$@" mcp --plugin
  echo "$advice" >&2
  exit 1
fi

if [ $# -gt 0 ]; then
  "$@" hook --plugin
  exit 0
fi

cat >/dev/null
if [ "$mode" = session-start ] && [ ! -e "$told" ]; then
  printf '{"systemMessage":"%s"}\n' "$advice"
  mkdir -p "${told%/*}" && touch "$told"
fi
exit 0
