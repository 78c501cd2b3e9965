/* What GlueGen 2.3 needs to start and to make a PointerBuffer. JogAmp has no such library for Linux on 64-bit Arm. */
#include <jni.h>
#include <stdalign.h>
#include <stdint.h>
#include <unistd.h>

#define FACT(name, value)                                                                                              \
    JNIEXPORT jint JNICALL Java_jogamp_common_os_MachineDataInfoRuntime_get##name##Impl(JNIEnv *env, jclass class) {   \
        return value;                                                                                                  \
    }
#define ALIGNMENT(name, type) FACT(Alignment##name, alignof(type))
#define ALIGNMENT_AND_SIZE(name, type) ALIGNMENT(name, type) FACT(SizeOf##name, sizeof(type))

ALIGNMENT(Int8, int8_t)
ALIGNMENT(Int16, int16_t)
ALIGNMENT(Int32, int32_t)
ALIGNMENT(Int64, int64_t)
ALIGNMENT_AND_SIZE(Int, int)
ALIGNMENT_AND_SIZE(Long, long)
ALIGNMENT_AND_SIZE(Float, float)
ALIGNMENT_AND_SIZE(Double, double)
ALIGNMENT_AND_SIZE(LongDouble, long double)
ALIGNMENT_AND_SIZE(Pointer, void *)
FACT(PointerSizeInBytes, sizeof(void *))

JNIEXPORT jlong JNICALL Java_jogamp_common_os_MachineDataInfoRuntime_getPageSizeInBytesImpl(JNIEnv *env, jclass class) {
    return sysconf(_SC_PAGESIZE);
}

JNIEXPORT jboolean JNICALL Java_jogamp_common_jvm_JVMUtil_initialize(JNIEnv *env, jclass class, jobject buffer) {
    return (*env)->GetDirectBufferAddress(env, buffer) != NULL;
}

JNIEXPORT jlong JNICALL Java_com_jogamp_common_nio_PointerBuffer_getDirectBufferAddressImpl(JNIEnv *env, jobject self,
                                                                                            jobject buffer) {
    return buffer ? (intptr_t)(*env)->GetDirectBufferAddress(env, buffer) : 0;
}
