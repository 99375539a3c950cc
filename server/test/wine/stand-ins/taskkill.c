/* taskkill /pid N /t /f. Wine 8's own lacks /t. As on Windows, it finds no children of a process that has ended. */
#include <windows.h>
#include <stdlib.h>
#include <tlhelp32.h>

#define MOST 2048
#define NOT_FOUND 128

static PROCESSENTRY32 processes[MOST];
static int count;

static ULONGLONG start_of(HANDLE process) {
  FILETIME start, other;
  GetProcessTimes(process, &start, &other, &other, &other);
  return (ULONGLONG)start.dwHighDateTime << 32 | start.dwLowDateTime;
}

/* A process that is older than its parent is the child of an earlier one with the same id. */
static int end_tree(DWORD pid, ULONGLONG parent_start) {
  HANDLE process = OpenProcess(PROCESS_TERMINATE | PROCESS_QUERY_INFORMATION, FALSE, pid);
  if (!process || pid == GetCurrentProcessId() || start_of(process) < parent_start) return NOT_FOUND;
  BOOL has_ended = TerminateProcess(process, 1);
  for (int i = 0; i < count; i++)
    if (processes[i].th32ParentProcessID == pid) end_tree(processes[i].th32ProcessID, start_of(process) + 1);
  return !has_ended;
}

int main(int argc, char **argv) {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32 entry = {sizeof entry};
  for (BOOL more = Process32First(snapshot, &entry); more && count < MOST; more = Process32Next(snapshot, &entry))
    processes[count++] = entry;
  for (int i = 0; argc > 2 && i < count; i++)
    if (processes[i].th32ProcessID == (DWORD)atoi(argv[2])) return end_tree(processes[i].th32ProcessID, 0);
  return NOT_FOUND;
}
