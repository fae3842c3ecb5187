// Standard input, files and arguments whose bytes are inputs.
//
// The program reads a real file that holds this run's values, and the `read` system call puts the shadows
// beside the bytes. stdio's byte and line functions are interposed to take them on from its buffer.
#pragma once

#include <string_view>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

struct Streams : RunPart<Streams> {
  struct Content {
    const wire::Stream* stream;
    NodeId* bytes;
  };

  struct Reader {
    /// A `FollowedRead` exists.
    bool is_following;
  };

  RunBuffer<Content, decltype(wire::Setup::streams)::capacity> contents;
  RunMap<const Content*> by_descriptor;
  /// By thread.
  RunMap<Reader> readers;
};

/// Makes the bytes of standard input and of the named files, as the run starts.
void open_input_streams();
void add_input_arguments(int& count, char**& arguments);

/// Returns a new descriptor if the path is an input, else -1.
long open_stream(std::string_view path);
void forget_stream(int descriptor);
bool is_stream(int descriptor);

/// `buffer` has just been read from that offset of the descriptor.
void attach_stream_bytes(int descriptor, long offset, Range buffer);

/// The program reads from the descriptor in a way that loses the inputs in it, if it has any.
void note_unfollowed_read(int descriptor);

/// Whether the program makes the system call itself, or the running thread has a `FollowedRead`.
bool is_read_followed();

/// While it lives, the running thread's reads are made by a model that passes the shadows on.
class FollowedRead {
 public:
  FollowedRead();
  ~FollowedRead();
  FollowedRead(const FollowedRead&) = delete;
  FollowedRead& operator=(const FollowedRead&) = delete;
};

}  // namespace heddle::rt::inline kernel
