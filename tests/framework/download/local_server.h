#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace kdlab::test {

struct Received {
  std::string method;
  std::string path;
  std::string headers;
};

struct Reply {
  int status = 200;
  std::string headers;  // each line ends in CRLF
  std::string body;
  double sent = 1;  // the share of the body after which the server hangs up
};

/// The answer of a server that honours Range: the part of `content` that the request asks for.
Reply ranged(const Received& request, const std::string& content);

/// An HTTP server on a free loopback port, which answers one request at a time.
class LocalServer {
 public:
  explicit LocalServer(std::function<Reply(const Received&)> answer);
  ~LocalServer();

  const std::string& url() const { return url_; }
  std::vector<Received> log() const;

 private:
  void serve(int connection);

  std::function<Reply(const Received&)> answer_;
  int socket_;
  std::string url_;
  mutable std::mutex mutex_;
  std::vector<Received> log_;
  std::thread thread_;
};

}  // namespace kdlab::test
