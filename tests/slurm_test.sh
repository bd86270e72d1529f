#!/usr/bin/env bash
# slurm_test.sh CASEMILL: as root, starts a one-node Slurm on loopback and runs --shard auto under srun and
# as a job array, with right answers and with a wrong one.
set -euo pipefail
casemill=$1
scratch=$(mktemp -d)
daemons=()
stop() {
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
  wait
  rm -rf "${scratch:?}"
}
trap stop EXIT
cd "$scratch"
chmod 755 .
mkdir state spool

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<TEXT
ClusterName=casemill
SlurmUser=root
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
AuthInfo=socket=$scratch/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
KillOnBadExit=1
MailProg=/bin/true
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
TEXT

# await COMMAND...: gives it half a minute to come true.
await() {
  for _ in {1..150}; do
    "$@" 2>/dev/null && return
    sleep 0.2
  done
  tail ./*.log >&2
  return 1
}
node_is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }

(umask 077 && head -c 1024 /dev/urandom >munge.key)
munged -F --force --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" >munge.log 2>&1 &
daemons+=($!)
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
await node_is_idle

"$casemill" gen -q -p towers -o data
solve=("$casemill" solve -p towers data --shard auto)
timeout 120 srun -n 2 "${solve[@]}" -o by-srun --report 'srun-{shard}.json'
timeout 120 sbatch --wait --array=2-6:2 --wrap "${solve[*]@Q} -o by-array --report 'array-{shard}.json'"
timeout 120 sbatch --wait --array=1,3,5 --wrap "${solve[*]@Q} -o by-list --report 'list-{shard}.json'"
for launcher in srun array list; do
  "$casemill" report "$launcher"-*.json -o "$launcher.json"
  diff -r -x '*.in' data "by-$launcher"
done

# A batch script that forgets srun must not quietly do one share of two.
timeout 120 sbatch --wait -n 2 -o alone.out --wrap "${solve[*]@Q} -o alone" && exit 1
grep -q 'works only under srun' alone.out

# Nor may one task that is submitted again do all shares.
timeout 120 sbatch --wait --array=7 -o again.out --wrap "${solve[*]@Q} -o again" && exit 1
grep -q 'part of an earlier one' again.out

# Nor may a command typed into an interactive shell, although an srun typed there works.
cat >typed.sh <<TEXT
[ "\$SLURM_PROCID" = 0 ] || exit 0
${solve[*]@Q} -o typed 2>typed.out
srun --overlap -n 2 ${solve[*]@Q} -o by-nested
TEXT
timeout 120 script -qec 'srun -n 2 --pty bash typed.sh' /dev/null </dev/null >/dev/null
grep -q 'only one share of 2' typed.out
diff -r -x '*.in' data by-nested

# One shard's wrong answer fails the job, but not the others, which here start late.
mkdir mixed
for file in 1 2 3 4; do
  echo 1 2 2 3 >"mixed/$file.in"
  echo $((file > 1)) >"mixed/$file.ans"
done
cat >check.sh <<TEXT
[ "\${SLURM_ARRAY_TASK_ID:-\$SLURM_PROCID}" = 0 ] || sleep 3
exec ${casemill@Q} check -p ninja8 mixed --shard auto --report "\$1-{shard}.json"
TEXT
timeout 120 srun -n 2 --kill-on-bad-exit=0 --wait=0 sh check.sh wrong-srun && exit 1
timeout 120 sbatch --wait --array=0-1 --wrap 'sh check.sh wrong-array' && exit 1
for launcher in srun array; do
  "$casemill" report "wrong-$launcher"-{1,2}.json -o "wrong-$launcher.json"
  grep -q '"status": "wa"' "wrong-$launcher.json"
done
echo "srun and job arrays each covered every file once, also past a wrong answer"
