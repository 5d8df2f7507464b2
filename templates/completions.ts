// The shell scripts that `idd completions` prints. Each only passes the command line back to
// `idd completions <shell> -- ...`, so an installed script never needs updating.
//
// The reply's first line is `words`, `files` or `folders`, a tab, and the word's `--flag=` if it has one. Each
// later line is a candidate, a tab, and its description. No script lets the shell evaluate any of that.

const bash = String.raw`# idd's completion for bash. In ~/.bashrc:  eval "$(idd completions bash)"
_idd() {
  local kind lead value about values=() abouts=() index
  COMPREPLY=()
  {
    IFS=$'\t' read -r kind lead
    while IFS=$'\t' read -r value about; do
      values+=("$value")
      abouts+=("$about")
    done
  } < <(command idd completions bash -- "@{COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  # Bash replaces only what follows the = of --flag=value, unless it was told otherwise.
  [[ $COMP_WORDBREAKS == *=* ]] && lead=
  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
  for index in "@{!values[@]}"; do
    value=@{values[index]}
    # 63 means that the candidates are being listed, so a description can't end up on the line.
    if [[ $COMP_TYPE == 63 && @{#values[@]} -gt 1 && -n @{abouts[index]} ]]; then
      printf -v value '%-12s  %s' "$value" "@{abouts[index]}"
    else
      printf -v value '%q' "$lead$value"
    fi
    COMPREPLY+=("$value")
  done
}
# The bash that comes with macOS has no compopt, so there files are what is left when nothing else fits.
if type compopt &>/dev/null; then complete -F _idd idd; else complete -o default -F _idd idd; fi`;

const zsh = String.raw`#compdef idd
# idd's completion for zsh. In ~/.zshrc, after compinit:  eval "$(idd completions zsh)"
_idd() {
  local -a lines candidates
  local line value about
  lines=("@{(@f)$(command idd completions zsh -- "@{(@Q)words[1,CURRENT-1]}" "@{(Q)PREFIX}" 2>/dev/null)}")
  [[ -n @{lines[1]#*$'\t'} ]] && compset -P 1 '*='
  case @{lines[1]%%$'\t'*} in
    files) _files; return ;;
    folders) _files -/; return ;;
  esac
  for line in "@{(@)lines[2,-1]}"; do
    value=@{line%%$'\t'*} about=@{line#*$'\t'}
    candidates+=("@{@{value//\\/\\\\}//:/\\:}@{about:+:@{about//\\/\\\\}}")
  done
  _describe -V idd candidates
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _idd "$@"; else compdef _idd idd; fi`;

const fish = String
  .raw`# idd's completion for fish:  idd completions fish > ~/.config/fish/completions/idd.fish
function __idd_complete
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l lines (command idd completions fish -- $words "$typed" 2>/dev/null)
    or return
    set -l head (string split \t -- $lines[1])
    set -l lead "$head[2]"
    set -l path (string sub --start (math (string length -- "$lead") + 1) -- "$typed")
    set -l candidates $lines[2..-1]
    switch $head[1]
        case files
            set candidates (__fish_complete_path "$path")
        case folders
            set candidates (__fish_complete_directories "$path")
    end
    for candidate in $candidates
        printf '%s%s\n' "$lead" $candidate
    end
end
complete --command idd --erase
complete --command idd --no-files --keep-order --arguments '(__idd_complete)'`;

/** The scripts above write the shell's `${` as `@{`, because JavaScript would interpolate it. This restores it. */
const script = (text: string): string => text.replaceAll("@{", "${");

export const COMPLETION_SCRIPTS = { bash: script(bash), zsh: script(zsh), fish: script(fish) };
