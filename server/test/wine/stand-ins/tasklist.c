/* tasklist /fo csv /nh, with the first two columns. Wine 8's own prints nothing. */
#include <windows.h>
#include <stdio.h>
#include <tlhelp32.h>

int main(void) {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32 entry = {sizeof entry};
  for (BOOL more = Process32First(snapshot, &entry); more; more = Process32Next(snapshot, &entry))
    printf("\"%s\",\"%lu\"\n", entry.szExeFile, entry.th32ProcessID);
  return 0;
}
