// The programs that a simulator's runner has loaded, each with its kernels' images.
#pragma once

#include <cstdint>
#include <cstring>
#include <fstream>
#include <iterator>
#include <unordered_map>
#include <vector>

struct KernelCallable {
    int32_t signature_[4];
    uint32_t binary_size_;
    uint64_t resolved_addr_;
};
using CoreCallable = KernelCallable;

struct ProgramCallable {
    int32_t child_func_ids_[8];
    uint32_t child_offsets_[8];
    int32_t child_count_;
    alignas(16) char storage_[16]; // and on, past the end of the struct
};
using ChipCallable = ProgramCallable;

struct CallableState {
    uint64_t hash;
    uint64_t chip_buffer_hash;
};

struct ChipCallableBuffer {
    uint64_t chip_dev;
    uint8_t *host_scratch;
};

// A program whose kernel 1 is the library at `path`. It lasts as long as the process.
inline uint8_t *load_program(const char *path)
{
    constexpr size_t IMAGE_OFFSET = 64;
    static std::vector<uint8_t> bytes;
    if (!bytes.empty())
        return bytes.data();
    std::ifstream file(path, std::ios::binary);
    const size_t kernel_offset = offsetof(ChipCallable, storage_);
    bytes.resize(kernel_offset + IMAGE_OFFSET);
    bytes.insert(bytes.end(), std::istreambuf_iterator<char>(file), {});

    const ChipCallable program = {{1}, {0}, 1, {}};
    const CoreCallable kernel = {
        {}, static_cast<uint32_t>(bytes.size() - kernel_offset - IMAGE_OFFSET), 0};
    memcpy(bytes.data(), &program, sizeof program);
    memcpy(&bytes[kernel_offset], &kernel, sizeof kernel);
    return bytes.data();
}
