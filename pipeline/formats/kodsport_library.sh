# shellcheck shell=bash
# The calls that a Kodsport generator.sh makes, for a package whose repository lacks the library gen.sh.
# It is sourced in the folder data/ of a copy of the package.
set -e

: "${USE_SCORING:=1}" "${USE_PARALLEL:=1}"
PROBLEM_PATH=$(realpath ..)
SOLUTION_BASE=$PROBLEM_PATH/submissions/accepted
CURGROUP_NAME=.
CURGROUP_DIR=secret
TOTAL_SCORE=0
TC_INDEX=1
declare -A programs cases link_names groups
failure_mark=$(mktemp -u)
most_jobs=$(nproc)

refuse() {
  echo "$1" >&2
  exit 1
}

add_program() { programs[$1]=$2; }
add_cleanup() { :; }

compile() {
  local name=${1##*/} python=python3
  name=${name%.*}
  case $1 in
    *.cpp | *.cc)
      g++ -O2 -std=gnu++20 -DGENERATING_TEST_DATA -o "$name" "$1"
      add_program "$name" "./$name"
      ;;
    *.java)
      javac -d . "$1"
      add_program "$name" "java $name"
      ;;
    *.py)
      if [[ $2 == *python2* || $2 == *pypy2* ]]; then
        python=python2
      elif [[ $2 != *cpython3* ]] && command -v pypy3 >/dev/null; then
        python=pypy3
      fi
      add_program "$name" "$python $1"
      ;;
    *.sh) add_program "$name" "bash $1" ;;
    *) refuse "cannot compile $1" ;;
  esac
}

# A copied test gets the seed as a further argument, as a generated one does.
print_first_file() { cat "$1"; }
add_program cat print_first_file

use_solution() {
  SOLUTION=${1##*/}
  SOLUTION=${SOLUTION%.*}
  compile "$SOLUTION_BASE/$1" "$2"
}

solve() { ${programs[$SOLUTION]} <"$1.in" >"$1.ans"; }

write_totals() {
  local start=$'on_reject: continue\nrange: 0 '$TOTAL_SCORE$'\ngrader_flags:'
  echo "$start ignore_sample" >testdata.yaml
  echo "$start first_error accept_if_any_accepted" >secret/testdata.yaml
}

samplegroup() { CURGROUP_DIR=sample; }

group() {
  CURGROUP_NAME=$1
  CURGROUP_DIR=secret/$1
  mkdir "$CURGROUP_DIR"
  printf 'on_reject: break\naccept_score: %s\nrange: 0 %s\ngrader_flags: min\n' "$2" "$2" >"$CURGROUP_DIR/testdata.yaml"
  TOTAL_SCORE=$((TOTAL_SCORE + $2))
  write_totals
}

add_setting() {
  local folder=$CURGROUP_DIR
  [[ $USE_SCORING != 0 ]] || folder=.
  echo "$1: ${*:2}" >>"$folder/testdata.yaml"
}
limits() { add_setting input_validator_flags "$@"; }
output_validator_flags() { add_setting output_validator_flags "$@"; }

hint() { echo "$1" >"$CURTEST.hint"; }
desc() { echo "$1" >"$CURTEST.desc"; }

# name_case NAME GROUP gives the case its number.
name_case() {
  [[ -z ${cases[$1]} ]] || refuse "there are two cases named $1"
  printf -v "link_names[$1]" '%03d-%s' $((TC_INDEX++)) "$1"
  groups[$2]+=" $1"
}

sample_manual() {
  name_case "$1" sample
  CURTEST=sample/$1
  cases[$1]=$CURTEST
}

sample() {
  sample_manual "$1"
  solve "$CURTEST"
}

reuse_case() {
  [[ -n ${cases[$1]} ]] || refuse "there is no case $1 to reuse"
  [[ "${groups[$CURGROUP_NAME]} " != *" $1 "* ]] || return 0
  groups[$CURGROUP_NAME]+=" $1"
  local ending
  for ending in in ans; do
    ln -s "${CURGROUP_DIR//+([^\/])/..}/${cases[$1]}.$ending" "$CURGROUP_DIR/${link_names[$1]}.$ending"
  done
}

make_case() {
  local digest
  digest=$(printf %s "$1" | md5sum)
  ${programs[$2]} "${@:3}" $((16#${digest:0:6})) >"$CURTEST.in" && solve "$CURTEST" && return
  echo "case $1 could not be made" >&2
  : >"$failure_mark"
}

tc() {
  if (($# == 1)); then
    reuse_case "$1"
    return
  fi
  [[ -n ${programs[$2]} ]] || refuse "the generator $2 has not been compiled"
  name_case "$1" "$CURGROUP_NAME"
  CURTEST=$CURGROUP_DIR/${link_names[$1]}
  cases[$1]=$CURTEST
  make_case "$@" &
  [[ $USE_PARALLEL != 0 ]] || wait
  while (($(jobs -pr | wc -l) >= most_jobs)); do wait -n || true; done
}

tc_manual() {
  local name=${1##*/}
  tc "${name%.*}" cat "$1"
}

tg_manual() {
  local file
  for file in "$1"/*.in; do tc_manual "$file"; done
}

include_group() {
  local included name
  for included; do
    [[ -n ${groups[$included]} ]] || refuse "there is no group $included to include"
    for name in ${groups[$included]}; do reuse_case "$name"; done
  done
}

finish() {
  wait
  [[ ! -e $failure_mark ]] || exit 1
}
trap finish EXIT

shopt -s extglob
mkdir -p sample secret
if [[ $USE_SCORING != 0 ]]; then
  printf 'on_reject: continue\nrange: 0 0\naccept_score: 0\ngrader_flags: first_error\n' >sample/testdata.yaml
  write_totals
fi
