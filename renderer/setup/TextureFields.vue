<script setup lang="ts">
import { extentsOf, TEXEL_FORMATS, type Texture } from '@core';
import SetupField from './SetupField.vue';

defineProps<{ name: string; planned: Texture | undefined }>();
</script>

<template>
  <SetupField
    :path="['buffers', name, 'size']"
    label="Size"
    :of="name"
    as="size"
    :fallback="planned && extentsOf(planned).join(', ')"
  />
  <SetupField
    :path="['buffers', name, 'format']"
    label="Format"
    :of="name"
    as="text"
    :choices="Object.keys(TEXEL_FORMATS)"
    :fallback="planned?.format"
  />
</template>
