// NVRTC and nvJitLink. Their "code" is a header of the right format and then a path in FOLDER: of a source file
// after a compile, and of a shared library after a link.
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "control.h"

static const std::string IR_HEADER = "\xed\x43\x4e\x7f" "fake";
static const std::string CUBIN_HEADER("\x7f" "ELF\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xbe\0", 20);

struct Job {
  std::string input, output;
};

static std::string pathFor(const std::string& text, const char* suffix) {
  return FOLDER "/" + std::to_string(std::hash<std::string>()(text)) + suffix;
}

static std::string save(const std::string& path, const std::string& text) {
  if (!std::filesystem::exists(path)) std::ofstream(path) << text;
  return path;
}

static int start(Job** job, const std::string& input) {
  *job = new Job{input};
  values["compilerJobs"]++;
  return 0;
}

static int end(Job** job) {
  LOCK;
  delete *job;
  values["compilerJobs"]--;
  return 0;
}

static int version(const char* name, int* major, int* minor) {
  *major = values[name] / 1000;
  *minor = values[name] % 1000 / 10;
  return 0;
}

#define RESULT(name, text)                                                                                   \
  API int name##Size(Job* job, size_t* size) { CALL(ANY); *size = std::string(text).size() + 1; return 0; } \
  API int name(Job* job, char* out) {                                                                        \
    CALL(ANY);                                                                                               \
    std::string bytes(text);                                                                                 \
    memcpy(out, bytes.c_str(), bytes.size() + 1);                                                            \
    return 0;                                                                                                \
  }

// Looked up when the library is bound, and never called for a UDF.
#define UNUSED(name) API int name() { return 1; }

API int nvrtcVersion(int* major, int* minor) { CALL(ANY); return version("compilerVersion", major, minor); }
API const char* nvrtcGetErrorString(int) { return errorName(); }
API int nvrtcGetNumSupportedArchs(int* count) { CALL(ANY); *count = 1; return 0; }
API int nvrtcGetSupportedArchs(int* numbers) { CALL(ANY); *numbers = 90; return 0; }
API int nvrtcDestroyProgram(Job** job) { return end(job); }

API int nvrtcCreateProgram(Job** job, const char* text, const char*, int count, char** headers, char** names) {
  CALL(ANY);
  for (int index = 0; index < count; index++) save(FOLDER "/" + std::string(names[index]), headers[index]);
  return start(job, text);
}

API int nvrtcCompileProgram(Job* job, int, char**) {
  CALL(ANY);
  job->output = IR_HEADER + save(pathFor(job->input, ".cu"), job->input);
  return 0;
}

RESULT(nvrtcGetProgramLog, "")
RESULT(nvrtcGetLTOIR, job->output)
UNUSED(nvrtcAddNameExpression)
UNUSED(nvrtcGetLoweredName) UNUSED(nvrtcGetPTXSize) UNUSED(nvrtcGetPTX) UNUSED(nvrtcGetCUBINSize) UNUSED(nvrtcGetCUBIN)
UNUSED(nvrtcGetOptiXIRSize) UNUSED(nvrtcGetOptiXIR)

API int nvJitLinkVersion(int* major, int* minor) { CALL(ANY); return version("linkerVersion", major, minor); }
API int nvJitLinkCreate(Job** job, int, char**) { CALL(ANY); return start(job, ""); }
API int nvJitLinkDestroy(Job** job) { return end(job); }

// Real IR, as the jar has for the operators, is refused.
API int nvJitLinkAddData(Job* job, int, const char* data, size_t, const char*) {
  CALL(ANY);
  if (IR_HEADER.compare(0, IR_HEADER.size(), data, IR_HEADER.size()) != 0) return 1;
  job->input += "#include \"" + std::string(data + IR_HEADER.size()) + "\"\n";
  return 0;
}

API int nvJitLinkComplete(Job* job) {
  CALL(ANY);
  std::string library = pathFor(job->input, ".so");
  std::string unit = job->input + "extern \"C\" const unsigned long launchBytes = sizeof(Launch);\n";
  std::string command = "c++ -std=c++17 -O1 -w -ffp-contract=off -fno-strict-aliasing -fPIC -shared -o '" + library +
                        "' '" + save(pathFor(job->input, ".cpp"), unit) + "'";
  job->output = CUBIN_HEADER + library;
  return std::filesystem::exists(library) ? 0 : system(command.c_str());
}

RESULT(nvJitLinkGetLinkedCubin, job->output)
RESULT(nvJitLinkGetErrorLog, "")
RESULT(nvJitLinkGetInfoLog, "64 bytes stack frame")
UNUSED(nvJitLinkGetLinkedPtxSize) UNUSED(nvJitLinkGetLinkedPtx)
