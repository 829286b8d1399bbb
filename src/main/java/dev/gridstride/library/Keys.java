package dev.gridstride.library;

/** Gives each value a signed integer of its own, in the order in which Java sorts. */
final class Keys {
  // The NaNs with a sign bit would be the least keys. Taking their number off wraps them to the
  // top.
  private static final int FLOAT_NANS = (1 << 23) - 1;
  private static final long DOUBLE_NANS = (1L << 52) - 1;

  private Keys() {}

  static int of(boolean x) {
    return x ? 1 : 0;
  }

  static int of(byte x) {
    return x;
  }

  static int of(short x) {
    return x;
  }

  static int of(char x) {
    return x + Short.MIN_VALUE;
  }

  static int of(int x) {
    return x;
  }

  static long of(long x) {
    return x;
  }

  static int of(float x) {
    return mirrored(Float.floatToRawIntBits(x)) - FLOAT_NANS;
  }

  static long of(double x) {
    return mirrored(Double.doubleToRawLongBits(x)) - DOUBLE_NANS;
  }

  static void put(byte[] array, int index, int key) {
    array[index] = (byte) key;
  }

  static void put(short[] array, int index, int key) {
    array[index] = (short) key;
  }

  static void put(char[] array, int index, int key) {
    array[index] = (char) (key - Short.MIN_VALUE);
  }

  static void put(int[] array, int index, int key) {
    array[index] = key;
  }

  static void put(long[] array, int index, long key) {
    array[index] = key;
  }

  static void put(float[] array, int index, int key) {
    array[index] = Float.intBitsToFloat(mirrored(key + FLOAT_NANS));
  }

  static void put(double[] array, int index, long key) {
    array[index] = Double.longBitsToDouble(mirrored(key + DOUBLE_NANS));
  }

  /** The value, with one NaN for all, since they count as equal keys. */
  static double alike(double x) {
    return Double.isNaN(x) ? Double.NaN : x;
  }

  static float alike(float x) {
    return Float.isNaN(x) ? Float.NaN : x;
  }

  static long alike(long x) {
    return x;
  }

  static int alike(int x) {
    return x;
  }

  /** The bits of a key that a radix sort looks at: an even number of bytes. */
  /** Beside such keys, nvcc spills a value that the radix sort would rather load early. */
  static boolean areLongs(long[] unused) {
    return true;
  }

  static boolean areLongs(Object unused) {
    return false;
  }

  static int bits(byte[] unused) {
    return 16;
  }

  static int bits(short[] unused) {
    return 16;
  }

  static int bits(char[] unused) {
    return 16;
  }

  static int bits(int[] unused) {
    return 32;
  }

  static int bits(long[] unused) {
    return 64;
  }

  static int bits(float[] unused) {
    return 32;
  }

  static int bits(double[] unused) {
    return 64;
  }

  /** The sign of Java's own comparison, for which all NaNs are equal. */
  static int compare(boolean x, boolean y) {
    return Boolean.compare(x, y);
  }

  static int compare(int x, int y) {
    return Integer.compare(x, y);
  }

  static int compare(long x, long y) {
    return Long.compare(x, y);
  }

  static int compare(float x, float y) {
    return Float.compare(x, y);
  }

  static int compare(double x, double y) {
    return Double.compare(x, y);
  }

  private static int mirrored(int bits) {
    return bits ^ ((bits >> 31) >>> 1);
  }

  private static long mirrored(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
