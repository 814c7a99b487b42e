// SPIR-V for Vulkan, as `mvt import` writes it.
include "imported/vulkan.td"

def Vulkan : DerivedTarget<"vulkan", LlvmVulkanTable> {
  let Description = "SPIR-V for Vulkan";
}
