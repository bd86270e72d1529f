#!/usr/bin/env bash
# slurm_test.sh CASEMILL: as root, starts a one-node Slurm on loopback and runs --shard auto under srun and
# as a job array.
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
for launcher in srun array; do
  "$casemill" report "$launcher"-*.json -o "$launcher.json"
  diff -r -x '*.in' data "by-$launcher"
done

# A batch script that forgets srun must not quietly do one share of two.
timeout 120 sbatch --wait -n 2 -o alone.out --wrap "${solve[*]@Q} -o alone" && exit 1
grep -q 'works only under srun' alone.out
echo "srun and a job array each covered every file once"
