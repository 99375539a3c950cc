/* Hands a call of git to git-server.ts, which describes the messages. */
#include <winsock2.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#define FAILED 127

static SOCKET server;
static char buffer[65536];

static void send_word(const wchar_t *word) {
  send(server, buffer, WideCharToMultiByte(CP_UTF8, 0, word, -1, buffer, sizeof buffer, NULL, NULL), 0);
}

static int receive(char *into, int size) {
  for (int done = 0, got; done < size; done += got)
    if ((got = recv(server, into + done, size - done, 0)) <= 0) return 0;
  return 1;
}

int wmain(int argc, wchar_t **argv) {
  WSADATA sockets;
  WSAStartup(MAKEWORD(2, 2), &sockets);
  server = socket(AF_INET, SOCK_STREAM, 0);
  struct sockaddr_in address = {AF_INET, htons(_wtoi(_wgetenv(L"GIT_SERVER_PORT")))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (connect(server, (struct sockaddr *)&address, sizeof address)) return FAILED;
  for (int descriptor = 0; descriptor < 3; descriptor++) _setmode(descriptor, _O_BINARY);

  int has_input = 0, size, header[2];
  send_word(_wgetenv(L"GIT_SERVER_KEY"));
  send_word(_wgetcwd(NULL, 0));
  for (int i = 1; i < argc; i++) {
    send_word(argv[i]);
    has_input |= !wcsncmp(argv[i], L"--batch", 7) || !wcsncmp(argv[i], L"--stdin", 7);
  }
  send(server, "\1", 1, 0);
  while (has_input && (size = _read(0, buffer, sizeof buffer)) > 0) send(server, buffer, size, 0);
  shutdown(server, SD_SEND);

  if (!receive((char *)header, sizeof header)) return FAILED;
  for (int left = header[1]; left > 0; left -= size) {
    size = left < (int)sizeof buffer ? left : (int)sizeof buffer;
    if (!receive(buffer, size)) return FAILED;
    _write(1, buffer, size);
  }
  while ((size = recv(server, buffer, sizeof buffer, 0)) > 0) _write(2, buffer, size);
  return header[0];
}

/* Patterns are for git. */
int _dowildcard = 0;
