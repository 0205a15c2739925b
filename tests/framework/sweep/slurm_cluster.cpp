#include "tests/framework/sweep/slurm_cluster.h"

#include <arpa/inet.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <format>
#include <random>

#include "framework/store/claim.h"

namespace kdlab::test {
namespace {

std::array<int, 2> free_ports() {
  std::array<int, 2> sockets{};
  std::array<int, 2> ports{};
  for (int i = 0; i < 2; ++i) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    sockets[i] = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(bind(sockets[i], reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(getsockname(sockets[i], reinterpret_cast<sockaddr*>(&address), &size) == 0);
    ports[i] = ntohs(address.sin_port);
  }
  for (const int socket : sockets) close(socket);
  return ports;
}

/// The daemons listen on the address of the machine's name.
std::string own_loopback_address() {
  const std::string hosts = capture({"getent", "-s", "files", "ahostsv4", host_name()}).out;
  if (!hosts.starts_with("127.")) skip_without("a loopback address for this machine's name in /etc/hosts");
  return hosts.substr(0, hosts.find(' '));
}

}  // namespace

SlurmCluster::SlurmCluster()
    : path_("PATH", std::format("{}:/usr/sbin", std::getenv("PATH"))),
      config_("SLURM_CONF", folder_ / "slurm.conf") {
  for (const char* program : {"munged", "slurmctld", "slurmd", "sbatch"}) {
    if (capture({"sh", "-c", "command -v $0", program}).status != 0) {
      skip_without("Slurm: install slurmctld, slurmd, slurm-client and munge");
    }
  }
  const std::string home = folder_.path();
  const std::string host = host_name();
  const auto ports = free_ports();
  // A requeued task waits for its credential to expire, by default two minutes.
  folder_.write("slurm.conf", std::format(R"(ClusterName=test
SlurmctldHost={1}({2})
SlurmctldPort={3}
SlurmdPort={4}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={5}
SlurmdUser={5}
AuthInfo=socket={0}/munge.socket,cred_expire=5
StateSaveLocation={0}
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname={1} NodeAddr={2} CPUs=4
PartitionName=tests Nodes=node
)",
                                          home, host.substr(0, host.find('.')), own_loopback_address(),
                                          ports[0], ports[1], getpwuid(getuid())->pw_name));
  std::string key(64, ' ');
  for (std::random_device random; char& byte : key) byte = static_cast<char>(random());
  permissions(folder_.write("munge.key", key), std::filesystem::perms::owner_read);

  const auto start = [&](const std::vector<std::string>& daemon, const std::function<bool()>& ready) {
    Background& started = daemons_.emplace_front(daemon);
    wait_until(daemon[0] + " is up", [&] {
      if (started.process.status()) FAIL(started.err.content());
      return ready();
    });
  };
  start({"munged", "--foreground", "--force", "--origin=127.0.0.1", "--socket=" + home + "/munge.socket",
         "--key-file=" + home + "/munge.key", "--pid-file=" + home + "/munge.pid",
         "--seed-file=" + home + "/munge.seed"},
        [&] { return exists(folder_ / "munge.pid"); });
  start({"slurmctld", "-D"},
        [] { return capture({"scontrol", "ping"}).out.find("UP") != std::string::npos; });
  start({"slurmd", "-D", "-N", "node"},
        [] { return capture({"sinfo", "--noheader", "--format=%t"}).out == "idle\n"; });
}

SlurmCluster::~SlurmCluster() {
  capture({"scancel", "--partition=tests"});
  for (int turn = 0; turn < 100 && !capture({"squeue", "--noheader"}).out.empty(); ++turn) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  for (Background& daemon : daemons_) {
    daemon.process.signal(SIGTERM);
    daemon.process.wait();
  }
}

}  // namespace kdlab::test
