#!/usr/bin/env bash
# Starts a one-node SLURM in private namespaces, and runs slurm.py on it. Needs root, the extra
# `cluster`, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
if [ -z "${IN_NAMESPACES:-}" ]; then
  IN_NAMESPACES=1 exec unshare --net --mount --uts "$0" "$@"
fi

state=$(mktemp -d)
chmod 755 "$state"
trap 'kill $(jobs -p); wait; rm -rf "$state"' EXIT
mkdir "$state"/{etc,spool,saved}
hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, the daemons cannot resolve their host

cat > "$state/etc/slurm.conf" << CONFIGURATION
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=20000
PartitionName=main Nodes=localhost Default=YES State=UP
CONFIGURATION
mount --bind "$state/etc" /etc/slurm # jobs do not inherit SLURM_CONF

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munged.pid" --seed-file "$state/munge.seed" 2> "$state/munged.log" &
until [ -S "$state/munge.socket" ]; do sleep 0.1; done
slurmctld -D 2> "$state/slurmctld.log" &
slurmd -D 2> "$state/slurmd.log" &
timeout 60 sh -c 'until sinfo --noheader | grep -q idle; do sleep 1; done'

python "$(dirname "$0")/slurm.py"
