//===- Worker.cpp - A process that tries cases within a budget ------------===//

#include "Worker.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <atomic>
#include <csignal>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace mvtkit;
using namespace mvtkit::fuzz;

static constexpr unsigned CasesPerCopy = 500, TicksPerSecond = 50;
/// The exit status of a copy that is over its budget.
enum { OutOfTime = 100, OutOfMemory };

static std::atomic<int64_t> TicksLeft, MaxKilobytes;

static void checkMemory() {
  rusage Usage;
  if (!getrusage(RUSAGE_SELF, &Usage) && Usage.ru_maxrss > MaxKilobytes)
    _exit(OutOfMemory);
}

// Watching, unlike a resource limit, also works under sanitizers.
void mvtkit::fuzz::watchBudget() {
  if (!MaxKilobytes)
    return;
  struct sigaction Handler = {};
  Handler.sa_flags = SA_RESTART;
  Handler.sa_handler = [](int) {
    checkMemory();
    if (--TicksLeft < 0)
      _exit(OutOfTime);
  };
  sigaction(SIGPROF, &Handler, nullptr);
  timeval Tick = {0, 1000000 / TicksPerSecond};
  itimerval Timer = {Tick, Tick};
  setitimer(ITIMER_PROF, &Timer, nullptr);
}

/// Writes or reads \p R. Returns whether all of it went through.
static bool transfer(Report &R, std::FILE *Pipe, bool Write) {
  auto Bytes = [&](void *Data, size_t Size) {
    return !Size || (Write ? std::fwrite(Data, Size, 1, Pipe)
                           : std::fread(Data, Size, 1, Pipe));
  };
  auto Plain = [&](auto &...Fields) {
    return (Bytes(&Fields, sizeof(Fields)) && ...);
  };
  auto List = [&](auto &Items) {
    size_t Size = Items.size();
    if (!Plain(Size))
      return false;
    Items.resize(Size);
    return Bytes(Items.data(), Size * sizeof(Items[0]));
  };
  Verdict &V = R.Result;
  return Plain(R.Exists, V.Is, V.Runs, V.Optimized, V.Native) &&
         List(V.Message) && List(R.Operations) &&
         (!Write || !std::fflush(Pipe));
}

void Worker::start() {
  int Ends[2];
  if (pipe(Ends) || (Copy = fork()) < 0)
    reportFatalUsageError("cannot start a process for the cases: " +
                          Twine(sys::StrError()));
  close(Ends[Copy ? 1 : 0]);
  Pipe = Copy ? fdopen(Ends[0], "r") : fdopen(Ends[1], "w");
  Served = 0;
}

Verdict Worker::reap() {
  std::fclose(std::exchange(Pipe, nullptr));
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Copy, &Status, 0);
  int Code = WIFEXITED(Status) ? WEXITSTATUS(Status) : 0;
  if (Code == OutOfTime)
    return {Verdict::OverBudget,
            formatv("the case takes more than {0} s", Limits.Seconds)};
  if (Code == OutOfMemory)
    return {Verdict::OverBudget,
            formatv("the case needs more than {0} MB", Limits.Megabytes)};
  return {Verdict::Crash, "the process that tried the case crashed"};
}

Worker::~Worker() {
  if (isCopy())
    _exit(0);
  if (Pipe)
    reap();
}

Report Worker::run(function_ref<Report()> Work) {
  if (!Pipe)
    start();
  Report R;
  if (isCopy()) {
    TicksLeft = int64_t(Limits.Seconds) * TicksPerSecond;
    MaxKilobytes = int64_t(Limits.Megabytes) * 1024;
    if (!Served)
      watchBudget();
    R = Work();
    checkMemory();
  }
  bool Arrived = transfer(R, Pipe, /*Write=*/isCopy());
  if (Arrived && !R.Result.failed() && ++Served != CasesPerCopy)
    return R;
  if (isCopy())
    _exit(0);
  Verdict End = reap();
  return Arrived ? R : Report{true, End};
}

Verdict mvtkit::fuzz::tryWithin(const Budget &Limits,
                                function_ref<Verdict()> Try) {
  return Worker(Limits).run([&] { return Report{true, Try()}; }).Result;
}

std::string Budget::getFlags() const {
  std::string Flags;
  for (auto [Name, Field] : {std::pair("growth", &Budget::Growth),
                             std::pair("seconds", &Budget::Seconds),
                             std::pair("megabytes", &Budget::Megabytes)})
    if (this->*Field != Budget().*Field)
      Flags += formatv(" --max-{0} {1}", Name, this->*Field);
  return Flags;
}
