#include "tests/framework/download/local_server.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <format>
#include <sstream>

namespace kdlab::test {

Reply ranged(const Received& request, const std::string& content) {
  const std::string header = "Range: bytes=";
  const std::size_t at = request.headers.find(header);
  if (at == std::string::npos) return {200, "", content};
  const std::size_t first = std::stoul(request.headers.substr(at + header.size())), size = content.size();
  if (first >= size) return {416, std::format("Content-Range: bytes */{}\r\n", size)};
  return {206, std::format("Content-Range: bytes {}-{}/{}\r\n", first, size - 1, size),
          content.substr(first)};
}

LocalServer::LocalServer(std::function<Reply(const Received&)> answer)
    : answer_(std::move(answer)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(socket_, generic, size) || listen(socket_, 16) || getsockname(socket_, generic, &size)) {
    throw std::system_error(errno, std::generic_category(), "cannot start the local server");
  }
  url_ = std::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this] {
    for (int connection; (connection = accept(socket_, nullptr, nullptr)) >= 0; close(connection))
      serve(connection);
  });
}

LocalServer::~LocalServer() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::vector<Received> LocalServer::log() const {
  const std::scoped_lock lock(mutex_);
  return log_;
}

void LocalServer::serve(int connection) {
  Received request;
  for (char c; !request.headers.ends_with("\r\n\r\n") && read(connection, &c, 1) == 1;) request.headers += c;
  std::istringstream(request.headers) >> request.method >> request.path;
  const std::scoped_lock lock(mutex_);
  log_.push_back(request);
  const Reply reply = answer_(request);
  std::string bytes = std::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n",
                                  reply.status, reply.body.size(), reply.headers);
  if (request.method == "GET") bytes += reply.body.substr(0, reply.body.size() * reply.sent);
  send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace kdlab::test
