// A stand-in for NVIDIA's driver, NVRTC and nvJitLink that runs kernels on the CPU, counts what is held, and fails
// the call that a test chooses. This part is what FakeCuda.java controls.
#pragma once
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>

// The same list as FakeCuda.Calls. Each includes those after it.
enum Calls { ANY, IN_A_CONTEXT, ALLOCATING };

constexpr int OUT_OF_MEMORY = 2;
constexpr int ILLEGAL_ADDRESS = 700;
constexpr int UNKNOWN = 999;

inline std::recursive_mutex mutex;
inline std::condition_variable_any released;
inline std::map<std::string, long> values;
inline std::string heldCall, failedCall, misuse;

struct Fault {
  Calls calls;
  std::string only;  // the one function that counts, or empty
  long countdown;
  int code;
};
inline Fault fault{ANY, "", -1, 0};
inline int ruined;  // the error that every call now gives
inline bool full;

#define API extern "C" __attribute__((visibility("default")))
#define LOCK std::unique_lock<std::recursive_mutex> lock(mutex)

// Being out of memory lasts, and a ruined context fails every call in it.
inline int outcome(const char* call, Calls kind, std::unique_lock<std::recursive_mutex>& lock) {
  if (heldCall == call) {
    values["waiting"]++;
    released.wait(lock, [&] { return heldCall != call; });
    values["waiting"]--;
  }
  if (kind >= fault.calls && (fault.only.empty() || fault.only == call) && fault.countdown-- == 0) {
    failedCall = call;
    if (fault.code != OUT_OF_MEMORY && fault.code != UNKNOWN) ruined = fault.code;
    full |= fault.code == OUT_OF_MEMORY;
    return fault.code;
  }
  return ruined && kind != ANY ? ruined : full && kind == ALLOCATING ? OUT_OF_MEMORY : 0;
}

#define CALL(kind) \
  LOCK;            \
  if (int result = outcome(__func__, kind, lock)) return result

// New for each fault, so that a warning is not taken for a repeat of an earlier one.
inline const char* errorName() {
  static thread_local std::string name;
  LOCK;
  name = "FAKE_ERROR_" + std::to_string(values["faults"]);
  return name.c_str();
}

API void fakeFail(Calls calls, const char* only, long skipped, int code) {
  LOCK;
  fault = {calls, only, skipped, code};
  values["faults"]++;
}

API void fakeMend() {
  LOCK;
  fault.countdown = -1;
  ruined = 0;
  full = false;
  failedCall.clear();
  heldCall.clear();
  released.notify_all();
}

API void fakeHold(const char* call) { LOCK; heldCall = call; }
API void fakeSet(const char* name, long value) { LOCK; values[name] = value; }
API long fakeGet(const char* name) { LOCK; return values[name]; }
API const char* fakeFailedCall() { return failedCall.c_str(); }
API const char* fakeMisuse() { return misuse.c_str(); }
