// Two threads run the handlers of an Asio strand, which keeps them apart.
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <cassert>
#include <thread>

constexpr int handlers = 6;

int main() {
  boost::asio::io_context context;
  auto strand = boost::asio::make_strand(context);
  int count = 0;
  std::thread helper([&] {
    for (int i = 0; i < handlers / 2; i++) boost::asio::post(strand, [&] { count++; });
    context.run();
  });
  for (int i = handlers / 2; i < handlers; i++) boost::asio::post(strand, [&] { count++; });
  context.run();
  helper.join();
  context.restart();
  context.run();
  assert(count == handlers);
}
